package step

import (
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/xla/device"
)

// state is what a step updates, as tensors on a device or as nodes of a program.
type state[T any] struct {
	weights T
	moments T // [2, weights]: Adam's means of the gradient and of its square
	steps   T
	totals  T // of this epoch: see totals.go
}

const stateCount = 4

func (s state[T]) list() []T { return []T{s.weights, s.moments, s.steps, s.totals} }

func stateOf[T any](list []T) state[T] { return state[T]{list[0], list[1], list[2], list[3]} }

// State is the state of a training, which stays on its device. It must be freed.
type State struct{ state[*tensors.Tensor] }

// Snapshot is a State on the host, between two epochs.
type Snapshot struct {
	Weights Weights
	Moments []float32
	Steps   float32
}

// NewState goes on from a snapshot.
func NewState(s Snapshot) *State {
	return &State{state[*tensors.Tensor]{
		weights: tensors.FromFlatDataAndDimensions(s.Weights, len(s.Weights)),
		moments: tensors.FromFlatDataAndDimensions(s.Moments, 2, len(s.Weights)),
		steps:   tensors.FromScalar(s.Steps),
		totals:  zeros(totalCount),
	}}
}

// Weights copies the weights to the host.
func (s *State) Weights() Weights { return tensors.MustCopyFlatData[float32](s.weights) }

// Snapshot copies the optimiser's state too.
func (s *State) Snapshot() Snapshot {
	return Snapshot{s.Weights(), tensors.MustCopyFlatData[float32](s.moments), tensors.ToScalar[float32](s.steps)}
}

// Free releases the state's memory.
func (s *State) Free() { device.Free(s.list()...) }

// replace takes the outputs of an update.
func (s *State) replace(next []*tensors.Tensor) {
	s.Free()
	s.state = stateOf(next)
}

// takeTotals returns the totals, and sets them to zero.
func (s *State) takeTotals() []float32 {
	totals := tensors.MustCopyFlatData[float32](s.totals)
	device.Free(s.totals)
	s.totals = zeros(totalCount)
	return totals
}

func zeros(count int) *tensors.Tensor { return tensors.FromScalarAndDimensions(float32(0), count) }
