package ops_test

import (
	"strings"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

type use = func(*Node) *Node

func TestLoopsShareScalarsSumsAndOuterNodes(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		out := Compute(t, b, dtypes.Float32, func(in []*Node) []*Node {
			grow := func(x *Node) *Node {
				return ops.Loop([]*Node{x},
					func(use use, s []*Node) *Node { return LessThan(ReduceAllSum(s[0]), use(in[1])) },
					func(use use, s []*Node) []*Node { return []*Node{Add(MulScalar(s[0], 2), use(in[0]))} })[0]
			}
			first := grow(in[0])
			when := func(condition *Node) *Node {
				return ops.When(condition, in[0], in[0], func(use use, one *Node) *Node { return Mul(use(first), one) })
			}
			return []*Node{ops.Barrier(first), MulScalar(ReduceAllSum(grow(Neg(Neg(in[0])))), 2), when(LessThan(in[1], in[1])), when(Equal(in[1], in[1]))}
		}, []float64{1, 2}, 20.0)
		for i, want := range [][]float64{{7, 14}, {42}, {1, 2}, {7, 14}} {
			Near(t, "output", out[i], want, 0)
		}
	})
}

func TestProductHasTheAutomaticGradient(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		out := Compute(t, b, dtypes.Float64, func(in []*Node) []*Node {
			return append(autodiff.Gradient(ReduceAllSum(Sin(ops.Product(in[0], in[1]))), in...), autodiff.Gradient(ReduceAllSum(Sin(MatMul(in[0], in[1]))), in...)...)
		}, [][]float64{{1, 2, 3}, {4, 5, 6}}, [][]float64{{1, -1}, {0.5, 2}, {3, 0}})
		Near(t, "by a", out[0], out[2], 1e-12)
		Near(t, "by b", out[1], out[3], 1e-12)
	})
}

// The tests below fail when a newer GoMLX makes a mend needless.

func TestGoMLXStillNeedsLoop(t *testing.T) {
	for name, body := range map[string]func(outer, x *Node) *Node{
		"outer nodes":     Add,
		"shared scalars":  func(_, x *Node) *Node { return MulScalar(x, 2) },
		"shared reducers": func(_, x *Node) *Node { return ReduceAllSum(Stack([]*Node{x, x}, 0)) },
	} {
		_, err := MustNewExec(XLA(t), func(x *Node) *Node {
			g, start := x.Graph(), ReduceAllSum(MulScalar(x, 2))
			cond := NewClosure(g, func(g *Graph) []*Node { return []*Node{LessThan(Parameter(g, "x", start.Shape()), Const(g, 9.0))} })
			return While(cond, NewClosure(g, func(g *Graph) []*Node { return []*Node{body(start, Parameter(g, "x", start.Shape()))} }), start)[0]
		}).Exec([]float64{1, 1})
		if err == nil {
			t.Errorf("GoMLX's own loops now work with %s", name)
		}
	}
}

func TestGoMLXStillNeedsProduct(t *testing.T) {
	g := NewGraph(XLA(t), "product")
	a, b := Const(g, [][]float32{{1, 2, 3}, {4, 5, 6}}), Const(g, [][]float32{{1, 2, 3, 4}, {1, 2, 3, 4}, {1, 2, 3, 4}})
	autodiff.Gradient(ReduceAllSum(Sin(MatMul(a, b))), a)
	for _, n := range g.Nodes() {
		if n.Shape().Size() == 2*3*4 {
			return
		}
	}
	t.Error("GoMLX no longer broadcasts in the gradient of a product")
}

func TestStoredIsABarrierThatChangesNothing(t *testing.T) {
	build := func(in []*Node) []*Node {
		square := ops.Barrier(Square(in[0]))
		return []*Node{square, autodiff.Gradient(ReduceAllSum(Mul(square, in[0])), in[0])[0]}
	}
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		got := Compute(t, b, dtypes.Float32, build, []float64{2, -3})
		Near(t, "value", got[0], []float64{4, 9}, 0)
		Near(t, "gradient", got[1], []float64{12, 27}, 0)
	})
	_, g, err := MustNewExec(XLA(t), build).ExecWithGraph([]float32{1})
	if err != nil {
		t.Fatal(err)
	}
	if program, _, err := inside.Inspect(g); err != nil || strings.Count(program, "optimization_barrier") != 2 {
		t.Error(program, err)
	}
}

func TestGoMLXStillNeedsLargest(t *testing.T) {
	got := Compute(t, XLA(t), dtypes.Float32, func(in []*Node) []*Node {
		return []*Node{autodiff.Gradient(ReduceMax(in[0], 0), in[0])[0], autodiff.Gradient(ops.Largest(in[0], 0), in[0])[0]}
	}, []float64{3, 1, 3})
	Near(t, "GoMLX's gradient, which gives each tie the whole", got[0], []float64{1, 0, 1}, 0)
	Near(t, "the shared gradient", got[1], []float64{0.5, 0, 0.5}, 0)
}
