package experiment

import (
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheUnrolledKernelIsTheImplicitOne(t *testing.T) {
	packer := batch.NewPacker(catalog.MUTAG().Graphs[:2], nil, 2, dtypes.Float64)
	out := Compute(t, XLA(t), dtypes.Float64, func(in []*graph.Node) []*graph.Node {
		weights := map[string]*graph.Node{"hidden.edges": in[0], "hidden.features": in[1]}
		pass := &batch.Pass{Weights: weights, Graphs: packer.AsConstants(in[0].Graph()), Lambda: graph.ConstAs(in[0], 0.1)}
		b := nn.Batch(batch.SealPass(pass))
		return []*graph.Node{implicitKernel(b, b.Degrees(), 8), unrolledKernel(b, b.Degrees(), 8)}
	}, [][][]float64{{{0, 1}, {0, 0}}}, [][][]float64{{{0.5}, {-0.2}}})
	Near(t, "the kernel", out[1], out[0], 1e-4)
}

func TestOnlyTheUnrolledStepGrowsWithTheIterations(t *testing.T) {
	Offline(t)
	plan := Plan{Level: Quick}
	all := Must(stepMemories(t.Context(), plan, plan.sources("MUTAG")))(t)
	if few, more := all[0], all[1]; few.Implicit == 0 || more.Implicit != few.Implicit || more.Unrolled < few.Unrolled*5/4 {
		t.Errorf("%+v", all)
	}
}
