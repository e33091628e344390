package backend

import (
	"fmt"
	"math"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/exceptions"
)

// trial compiles and runs a small program. A plugin opens without NVIDIA's compiler and libraries, and
// would otherwise fail only in the first training step, when it is too late to choose the CPU.
func trial(b compute.Backend) error {
	const n, entry = 64, 0.125
	var got float64
	err := exceptions.TryCatch[error](func() {
		program := MustNewExec(b, func(x *Node) *Node { return ReduceAllMean(Log(MatMul(x, Exp(x)))) })
		got = float64(tensors.ToScalar[float32](program.MustCall(tensors.FromScalarAndDimensions(float32(entry), n, n))[0]))
	})
	if err != nil {
		return fmt.Errorf("a trial program failed: %w", err)
	}
	want := math.Log(n*entry) + entry
	if math.IsNaN(got) || math.Abs(got-want) > 1e-3 {
		return fmt.Errorf("a trial program gave %g in place of %g", got, want)
	}
	return nil
}
