package step

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/internal/xla/device"
)

// Group is the Mode of trainings that take their steps together, because one alone cannot fill a GPU.
// Its members meet before every epoch, and those with the same program then run vmapped, in one.
// Each keeps its own loop, and so its own schedule, checkpoints and end.
//
// Only a family that is marked Vmappable may train in a group.
type Group struct {
	device int

	mutex   sync.Mutex
	size    int
	waiting []*member
	vmapped map[vmapKey]*vmapped
}

// NewGroup returns a group on the device with an index, for so many goroutines. Each must call
// Leave when it has no more to train. Until then the others wait for it.
func NewGroup(device, size int) *Group {
	return &Group{device: device, size: size, vmapped: map[vmapKey]*vmapped{}}
}

// Leave lets the others go on without one goroutine.
func (g *Group) Leave() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.size--
	g.startIfAllWait()
}

// Return undoes Leave.
func (g *Group) Return() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.size++
}

// vmapKey is equal for trainings that can share a program.
type vmapKey struct {
	programKey
	shapes string // of the whole collection, and of its batches
}

// member is one training's epoch in a group.
type member struct {
	*Network
	ctx   context.Context
	state *State
	jobs  []job // one for each batch
	rate  float64

	done chan struct{}
	took time.Duration
	err  error
}

func (n *Network) newMember(ctx context.Context, state *State, epoch Epoch) *member {
	return &member{Network: n, ctx: ctx, state: state, jobs: xslices.Map(epoch.Batches, epoch.wholeJob), rate: epoch.Rate, done: make(chan struct{})}
}

// steps waits until the others are ready too, and the epoch has been run.
func (g *Group) steps(ctx context.Context, n *Network, state *State, epoch Epoch) (time.Duration, error) {
	m := n.newMember(ctx, state, epoch)
	g.mutex.Lock()
	g.waiting = append(g.waiting, m)
	g.startIfAllWait()
	g.mutex.Unlock()
	<-m.done
	return m.took, m.err
}

func (g *Group) startIfAllWait() {
	if len(g.waiting) < g.size {
		return
	}
	alike := map[vmapKey][]*member{}
	for _, m := range g.waiting {
		key := vmapKey{m.programKey(), m.Packer.Shapes()}
		alike[key] = append(alike[key], m)
	}
	g.waiting = nil
	for key, v := range g.vmapped {
		if alike[key] == nil {
			device.Free(v.graphs...)
			delete(g.vmapped, key)
		}
	}
	for key, members := range alike {
		v := cmp.Or(g.vmapped[key], &vmapped{})
		g.vmapped[key] = v
		go func() {
			err := v.steps(members[0].Devices.At(g.device), members)
			for _, m := range members {
				m.err = err
				close(m.done)
			}
		}()
	}
}
