package device

import "time"

// A step takes a few milliseconds, and so can waking a thread that sleeps: on a virtual machine the
// system often queues it behind the thread that woke it, while the other core stays idle. So the
// goroutines of a pool last, and between two steps they wait awake.

// wakefulness is how long a goroutine waits before it sleeps. It outlasts the update between two steps.
const wakefulness = 3 * time.Millisecond

// helper is the goroutine that works on a device while that is borrowed. It takes one job at a time.
type helper struct {
	jobs    chan func() error
	results chan error
}

func newHelper() *helper {
	h := &helper{make(chan func() error, 1), make(chan error, 1)}
	go func() {
		for {
			job := receiveAwake(h.jobs)
			h.results <- job()
		}
	}()
	return h
}

func (h *helper) begin(job func() error) { h.jobs <- job }
func (h *helper) wait() error            { return receiveAwake(h.results) }

// receiveAwake is a channel's receive that at first keeps its core, unless another thread wants that.
func receiveAwake[T any](from <-chan T) T {
	for start := time.Now(); time.Since(start) < wakefulness; offerCore() {
		select {
		case value := <-from:
			return value
		default:
		}
	}
	return <-from
}
