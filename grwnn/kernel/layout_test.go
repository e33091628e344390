package kernel

import (
	"fmt"
	"math"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestOuterIsTheSumOfOuterProducts(t *testing.T) {
	const rows, c = 64, 3
	for _, count := range []int{5, 16, 48} { // the last two fill whole vectors
		ramp := xslices.Iota(0.0, rows*c*count)
		out := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
			x, y := Reshape(in[0], rows, c, count), Reshape(in[1], rows, c, count)
			return []*Node{small{}.outer(x, y), ReduceSum(Mul(InsertAxes(x, 2), InsertAxes(y, 1)), 0)}
		}, xslices.Map(ramp, math.Sin), xslices.Map(ramp, math.Sqrt))
		Near(t, fmt.Sprint(count, " hidden graphs"), out[0], out[1], 1e-10)
	}
}
