package step

import (
	"context"
	"iter"
	"sync/atomic"
	"time"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// WholeBatch is the Mode in which one program computes the gradient of a whole batch, on one device.
type WholeBatch struct{}

func (WholeBatch) steps(ctx context.Context, n *Network, state *State, epoch Epoch) (time.Duration, error) {
	u := n.newUpdater(state, epoch.Rate)
	defer u.free()
	for packed := range n.packedAhead(epoch) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		gradient, err := n.Run(n.Home, n.gradientProgram(), append([]*tensors.Tensor{state.weights}, packed...)...)
		if err != nil {
			return 0, err
		}
		if err := u.update(gradient); err != nil {
			return 0, err
		}
	}
	return u.took(), nil
}

// packedAhead yields the tensors of each batch, and frees them afterwards. It packs and uploads
// the next batch while the device works on this one.
func (n *Network) packedAhead(epoch Epoch) iter.Seq[[]*tensors.Tensor] {
	return func(yield func([]*tensors.Tensor) bool) {
		var stopped atomic.Bool
		ready := make(chan []*tensors.Tensor)
		go func() {
			defer close(ready)
			for _, graphs := range epoch.Batches {
				if stopped.Load() {
					return
				}
				packed := n.pack(new(batch.Buffers), epoch.wholeJob(graphs))
				for _, tensor := range packed {
					_, _ = n.Home.Upload(tensor) // the step meets the same error, and reports it
				}
				ready <- packed
			}
		}()
		for packed := range ready {
			if !stopped.Load() && !yield(packed) {
				stopped.Store(true)
			}
			device.Free(packed...)
		}
	}
}
