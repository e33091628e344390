package train

import (
	"context"
	"sync"

	"github.com/gomlx/gomlx/backends"
)

// Cohort is a set of trainings that take their steps together, because one alone cannot fill a card.
// They meet before every epoch. Those with the same program then run abreast, in one.
// Each keeps its own loop, and so its own schedule, checkpoints and end.
type Cohort struct {
	device backends.DeviceNum

	mutex   sync.Mutex
	seats   int
	waiting []*entrant
	widest  map[abreastKey]int // so that no program is compiled again when some runs have ended
}

// NewCohort returns a cohort on a device, for so many goroutines. Each must train under the context
// of Join, and call Leave when it has no more to train. Until then the others wait for it.
func NewCohort(device, seats int) *Cohort {
	return &Cohort{device: backends.DeviceNum(device), seats: seats, widest: map[abreastKey]int{}}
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
	for key, group := range groups {
		c.widest[key] = max(c.widest[key], len(group))
		runs := c.widest[key]
		go func() {
			err := passAbreast(group, runs, c.device)
			for _, e := range group {
				e.err = err
				close(e.done)
			}
		}()
	}
}
