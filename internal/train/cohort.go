package train

import (
	"cmp"
	"context"
	"sync"

	"github.com/gomlx/compute"
)

// Cohort is a set of trainings that take their steps together, because one alone cannot fill a card.
// They meet before every epoch. Those with the same program then run abreast, in one.
// Each keeps its own loop, and so its own schedule, checkpoints and end.
type Cohort struct {
	device compute.DeviceNum

	mutex   sync.Mutex
	seats   int
	waiting []*entrant
	berths  map[abreastKey]*berth
}

// NewCohort returns a cohort on a device, for so many goroutines. Each must train under the context
// of Join, and call Leave when it has no more to train. Until then the others wait for it.
func NewCohort(device, seats int) *Cohort {
	return &Cohort{device: compute.DeviceNum(device), seats: seats, berths: map[abreastKey]*berth{}}
}

type cohortKey struct{}

// Join returns the context under which a training belongs to the cohort.
func (c *Cohort) Join(ctx context.Context) context.Context {
	return context.WithValue(ctx, cohortKey{}, c)
}

// Leave gives up a seat.
func (c *Cohort) Leave() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.seats--
	c.startIfAllWait()
}

// Return takes a seat again.
func (c *Cohort) Return() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.seats++
}

// enter waits until the others are ready too, and the epoch has been run.
func (c *Cohort) enter(e *entrant) {
	e.done = make(chan struct{})
	c.mutex.Lock()
	c.waiting = append(c.waiting, e)
	c.startIfAllWait()
	c.mutex.Unlock()
	<-e.done
}

func (c *Cohort) startIfAllWait() {
	if len(c.waiting) < c.seats {
		return
	}
	groups := map[abreastKey][]*entrant{}
	for _, e := range c.waiting {
		groups[e.key] = append(groups[e.key], e)
	}
	c.waiting = nil
	for key, b := range c.berths {
		if groups[key] == nil {
			free(b.graphs...)
			delete(c.berths, key)
		}
	}
	for key, group := range groups {
		b := cmp.Or(c.berths[key], &berth{device: c.device})
		c.berths[key] = b
		go func() {
			err := b.pass(group)
			for _, e := range group {
				e.err = err
				close(e.done)
			}
		}()
	}
}
