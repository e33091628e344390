package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
)

// abreastKey is equal for trainings that can share a program.
type abreastKey struct {
	shareOf
	format batch.Format
	shapes string // of the whole collection, and of its batches
}

// entrant is one training's epoch in a cohort.
type entrant struct {
	*Training
	key     abreastKey
	ctx     context.Context
	state   []*tensors.Tensor // replaced by that after the epoch
	batches [][]int
	seeds   [][]uint64 // for each batch
	rate    float64

	done chan struct{}
	took time.Duration
	err  error
}

// steps takes an epoch's steps in the context's cohort, or alone if there is none or its program cannot be
// built. It returns the time that they took, without compiling.
func (t *Training) steps(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, dropout *rand.PCG) (time.Duration, error) {
	if cohort, found := ctx.Value(cohortKey{}).(*Cohort); found {
		undrawn := *dropout
		e := t.entrant(ctx, state, order, rate, rand.New(dropout))
		cohort.enter(e)
		if !errors.Is(e.err, compute.ErrNotImplemented) {
			return e.took, e.err
		}
		*dropout = undrawn
	}
	return t.stepsAlone(ctx, state, order, rate, rand.New(dropout))
}

func (t *Training) entrant(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, random *rand.Rand) *entrant {
	key := abreastKey{shareOf{t.Model, t.Head}, t.Packer.Format, t.Packer.Shapes()}
	e := &entrant{Training: t, key: key, ctx: ctx, state: state, batches: t.batches(order), rate: rate}
	for range e.batches {
		e.seeds = append(e.seeds, seed(random))
	}
	return e
}
