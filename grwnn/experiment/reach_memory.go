package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/support/exceptions"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/inside"
)

// stepMemory is the scratch memory that XLA plans for the gradient of a training step.
type stepMemory struct {
	Iterations int   `json:"iterations"`
	Implicit   int64 `json:"implicit_bytes"`
	Unrolled   int64 `json:"unrolled_bytes"`
}

// memorySurvey has one for each number of iterations. It is recorded like a run.
type memorySurvey struct {
	Steps []stepMemory `json:"steps"`
}

// The sizes of that step are the paper's.
const stepGraphs, stepHiddenGraphs, stepHiddenVertices, stepWidth = 64, 64, 5, 32

func memoryIterations(level Level) []int {
	many := []int{2, 4, 8, 16, 32, 64}
	return byLevel(level, many[:2], many, many)
}

// memoryKind is the name under which the survey is recorded.
func memoryKind(level Level) string { return fmt.Sprint("memory", memoryIterations(level)) }

// stepMemories is empty where it is neither recorded nor to be measured, as on the pure-Go backend.
func stepMemories(ctx context.Context, plan Plan, sources []*source) (all []stepMemory, err error) {
	if !plan.RecordedOnly {
		opened, err := backend.Open(ctx)
		if err != nil {
			return nil, err
		}
		if opened.Label == backend.PureGo {
			plan.RecordedOnly, plan.Fresh = true, false
		}
	}
	take := func(s *Subject) (found memorySurvey, err error) {
		for _, iterations := range memoryIterations(plan.Level) {
			implicit, err := scratchBytes(ctx, s.Dataset, iterations, implicitKernel)
			if err != nil {
				return found, err
			}
			unrolled, err := scratchBytes(ctx, s.Dataset, iterations, unrolledKernel)
			if err != nil {
				return found, err
			}
			found.Steps = append(found.Steps, stepMemory{iterations, implicit, unrolled})
		}
		return found, nil
	}
	_, err = survey(ctx, plan, sources, memoryKind(plan.Level), take, func(_ *source, found memorySurvey) { all = found.Steps })
	return all, err
}

// kernelForm returns the kernel [G, N] of the hidden graphs named "hidden", for vertices with the features x.
type kernelForm func(b nn.Batch, x *graph.Node, iterations int) *graph.Node

func implicitKernel(b nn.Batch, x *graph.Node, iterations int) *graph.Node {
	walks := b.Walks("hidden", x)
	walks.Solver = fixedpoint.Settings{MaxIterations: iterations, BackwardSolve: true}
	return b.KernelByGraph(walks)
}

// unrolledKernel writes each iteration into the computation, so that the gradient must go back through them all.
func unrolledKernel(b nn.Batch, x *graph.Node, iterations int) *graph.Node {
	walks := b.Walks("hidden", x)
	s, h := walks.Similarity, graph.Mul(walks.Lambda, walks.Hidden)
	z := graph.OnesLike(s)
	for range iterations {
		spread := b.SumNeighbours(graph.Reshape(graph.Mul(s, z), s.Shape().Dim(0), -1))
		z = graph.OnePlus(graph.Mul(s, graph.Einsum("vgi,gij->vgj", graph.ReshapeWithShape(spread, s.Shape()), h)))
	}
	return b.SumPool(graph.ReduceSum(graph.MinusOne(z), 2))
}

// scratchBytes compiles the gradient of the paper's network, up to its LayerNorm, for a dataset's first batch.
func scratchBytes(ctx context.Context, d *data.Dataset, iterations int, form kernelForm) (bytes int64, err error) {
	opened, err := backend.Open(ctx)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return 0, err
	}
	graphs := d.Graphs[:min(stepGraphs, len(d.Graphs))]
	encoding, features := data.NewEncoding(graphs), make([][]float32, len(graphs))
	for i, g := range graphs {
		if features[i], err = encoding.Encode(g); err != nil {
			return 0, err
		}
	}
	packer := batch.NewPacker(graphs, features, len(graphs), dtypes.Float32)
	g := graph.NewGraph(opened.Backend, "memory")
	defer g.Finalize()
	failure := exceptions.TryCatch[error](func() { err = g.Compile(stepGradient(g, packer, encoding.Width(), iterations, form)...) })
	if err := cmp.Or(failure, err); err != nil {
		return 0, err
	}
	_, bytes, err = inside.Inspect(g)
	return bytes, err
}

// stepGradient has the batch, the weights and the loss's slope as inputs.
func stepGradient(g *graph.Graph, packer *batch.Packer, features, iterations int, form kernelForm) []*graph.Node {
	input := func(shape shapes.Shape) *graph.Node {
		return graph.Parameter(g, fmt.Sprint("input", g.NumParameters()), shape)
	}
	var packed, weights []*graph.Node
	for _, tensor := range packer.Pack(packer.All()) {
		packed = append(packed, input(tensor.Shape()))
	}
	pass := &batch.Pass{Weights: map[string]*graph.Node{}, Graphs: packer.Read(packed), Lambda: input(shapes.Make(dtypes.Float32)), Training: true}
	for _, p := range slices.Concat(
		nn.LinearParams("transform", features, stepWidth),
		nn.WalksParams("hidden", stepWidth, stepHiddenGraphs, stepHiddenVertices),
		nn.LayerNormParams("norm", stepHiddenGraphs),
	) {
		pass.Weights[p.Name] = input(shapes.Make(dtypes.Float32, p.Dims...))
		weights = append(weights, pass.Weights[p.Name])
	}
	b := nn.Batch(batch.SealPass(pass))
	k := b.LayerNorm("norm", form(b, b.Linear("transform", b.Features()), iterations))
	return autodiff.Gradient(graph.ReduceAllSum(graph.Mul(k, input(k.Shape()))), weights...)
}
