// Package fixedpoint sums a geometric series of a linear map inside a compiled GoMLX program, and
// differentiates the sum implicitly.
//
// For a non-negative map M and vectors p and q, the series
//
//	k = qᵀ(p + Mp + M²p + …) = qᵀz,   where z = p + Mz,
//
// is summed by one while-loop whose stopping test runs on the device. The gradient does not go back
// through the loop. By Theorem 1 of Nikolentzos and Vazirgiannis, "Geometric Random Walk Graph
// Neural Networks via Implicit Layers" (AISTATS 2023),
//
//	dk = xᵀ(dM)z + xᵀdp + zᵀdq,   where x = q + Mᵀx,
//
// so it takes one more loop, and memory does not grow with the number of iterations. If M is
// symmetric and p = q, then x = z and the second loop is not needed.
//
// A small change does not prove that a series has a sum: a small diverging part can hide beside a
// large quiet one. So the loop stops only when the last term is also below the mean of the terms so
// far, in every entry. For a non-negative map, that is a proof of convergence.
//
// The files follow that order. solve.go has the value and its gradient, and series.go the plain loop. cpu.go has
// the same loop as a training on a CPU runs it, gpu.go as a GPU does, and choose.go picks one.
// contraction.go has the solve for a series that converges very slowly.
package fixedpoint

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Func is a function of one tensor. It may read any other node of the computation.
type Func = func(x *Node) *Node

// Problem is a series, or several independent ones (systems) that share a tensor.
type Problem struct {
	// Map returns Mz.
	Map Func
	// Transpose returns Mᵀx. Nil says that M is symmetric.
	Transpose Func
	// Factors may write Map in a form that is faster to iterate. It changes no result beyond the tolerance.
	Factors *Factors
	// Start and Stop are p and q, both non-negative. A nil Stop means q = p.
	Start, Stop *Node
	// Dimensions are those of z, and nil means those of Start. If they are given, Start and Stop may
	// have axes of length 1, which spares the loop from reading them in full.
	Dimensions []int

	// Sum adds up the entries of each system, and Spread copies one value for each system to a
	// tensor that broadcasts to z's shape. If they are nil, the whole tensor is one system.
	Sum, Spread Func

	// Gradient may be nil, and Map is then differentiated automatically. Otherwise it returns the gradient of
	// the sum of weight·x·Mz by each of Params, with weight, x and z held constant. Where no second loop ran,
	// x and z are the same node.
	Gradient func(weight, x, z *Node) []*Node
	Params   []*Node
}

// Factors write a map as Mz = Scale ⊙ Second(First(y)), where y = Scale ⊙ z.
type Factors struct {
	// Scale has the shape of z, and is not negative.
	Scale *Node
	// First is the costly half, whose results are stored. Second is computed again wherever it is needed.
	First  func(y *Node) []*Node
	Second func(first []*Node) *Node
	// Reuse may be nil. It is given y and First(y) before Map and Gradient are called with their z, which
	// can spare those a product.
	Reuse func(z, y *Node, first []*Node)
}

// Settings say when a loop stops and how the gradient is found.
type Settings struct {
	// Method finds the fixed points of both passes. Empty means Iteration.
	Method Method
	// Tolerance bounds the last term's Euclidean norm, relative to that of z. Zero means 1e-4.
	Tolerance float64
	// MaxIterations is the cap. Zero means 100.
	MaxIterations int
	// OneNorm takes the norms over all systems together, as the paper's training does. It stops
	// sooner, but a small system's accuracy then depends on its companions.
	OneNorm bool
	// BackwardSolve runs the second loop even where symmetry makes it needless.
	BackwardSolve bool
	// Contraction vouches that M is symmetric and that ‖M‖₂ < 1. No proof is then needed, and conjugate gradients
	// solve each system alone, whatever Method and OneNorm say. The Tolerance bounds the residual, relative to p.
	// With ‖M‖₂ = 1 − ε they take about 1/√ε iterations, where the plain loop takes 1/ε.
	Contraction bool
}

// The values that zero Settings stand for.
const (
	DefaultTolerance     = 1e-4
	DefaultMaxIterations = 100
)

// Outcome is how the series of one system ended.
type Outcome int32

const (
	// Converged means that the series is proved to have a sum, and met the tolerance.
	Converged Outcome = iota
	// Capped means that MaxIterations came first. The value is a partial sum.
	Capped
	// Diverged means that at the cap the last term outweighed the first, which for a symmetric map
	// proves that there is no sum, or that z reached the bound at which it is saturated: 1e10 in
	// float32 and 1e100 in float64. The value is a finite partial sum.
	Diverged
)

// String returns "converged", "capped" or "diverged".
func (o Outcome) String() string {
	return [...]string{"converged", "capped", "diverged"}[o]
}

// Pass describes one loop.
type Pass struct {
	// Solution is z, or x for the backward pass. It has no gradient: for one, use [SolveByEntry].
	Solution *Node
	// Iterations counts the applications of the map, as an int32 scalar.
	Iterations *Node
	// Outcome holds each system's Outcome as an int32.
	Outcome *Node
}

func (p Pass) savedForBackward() Pass {
	return Pass{ops.SavedForBackward(p.Solution), ops.SavedForBackward(p.Iterations), ops.SavedForBackward(p.Outcome)}
}

// Result holds the nodes of a solved Problem.
type Result struct {
	// First is qᵀp and Rest is the sum of all later terms, for each system or for each entry. They are
	// apart because float32 would lose a small Rest beside a large First. Both have gradients.
	First, Rest *Node
	// Forward is the loop for z.
	Forward Pass
	// Backward is the loop for x. It is nil until autodiff.Gradient has been called on something that
	// depends on Rest, and stays nil if no second loop is needed.
	Backward *Pass
}

// Value returns the whole sum, First + Rest.
func (r *Result) Value() *Node { return Add(r.First, r.Rest) }
