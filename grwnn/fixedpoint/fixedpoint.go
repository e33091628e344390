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
package fixedpoint

import (
	"cmp"
	"errors"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Use gives a function that may run inside a loop its copy of a node from outside the loop.
type Use = func(outer *Node) *Node

// Func is a function of one tensor. It must read all other nodes through use.
type Func = func(use Use, x *Node) *Node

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

	// Params are the nodes that Map reads and that need a gradient.
	Params []*Node
	// Gradient returns the gradient of the sum of weight·x·Mz by each of Params, with weight, x and z
	// held constant. Where no second loop ran, x and z are the same node. If it is nil, Map is
	// differentiated automatically.
	Gradient func(weight, x, z *Node) []*Node
}

// Factors write a map as Mz = Scale ⊙ Second(First(y)), where y = Scale ⊙ z.
type Factors struct {
	// Scale has the shape of z, and is not negative.
	Scale *Node
	// First is the costly half, whose results are stored. Second is computed again wherever it is needed.
	First  func(use Use, y *Node) []*Node
	Second func(use Use, first []*Node) *Node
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

func (p Pass) kept() Pass {
	return Pass{ops.SavedForBackward(p.Solution), ops.SavedForBackward(p.Iterations), ops.SavedForBackward(p.Outcome)}
}

// Result holds the nodes of a solved Problem.
type Result struct {
	// First is qᵀp and Rest is the sum of all later terms, for each system or for each entry. They are
	// apart because float32 would lose a small Rest beside a large First. Both have gradients.
	First, Rest *Node
	// Forward is the loop for z.
	Forward Pass
	// Backward is the loop for x. It is nil until graph.Gradient has been called on something that
	// depends on Rest, and stays nil if no second loop is needed.
	Backward *Pass
}

// Value returns the whole sum, First + Rest.
func (r *Result) Value() *Node { return Add(r.First, r.Rest) }

// Solve adds the problem's loop and its implicit gradient to the computation.
// Like all graph-building code it panics if shapes disagree or the method does not fit.
func Solve(problem Problem, settings Settings) *Result {
	s := newSolver(problem, settings)
	p, q := s.p, s.q
	result := &Result{First: s.Sum(ops.Outside, Mul(q, p))}
	forward, turn := s.forward.run(s.Start, nil)
	result.Forward = forward
	z := forward.Solution
	later := s.Map(ops.Outside, z) // z − p, without the cancellation
	rest := Mul(q, later)
	if turn != nil && s.selfAdjoint { // a fast path that spares that product
		z, later, rest = turn.reused(q)
	}

	gradients := func(upstream *Node) []*Node {
		weight, x := s.Spread(ops.Outside, upstream), z
		if !s.selfAdjoint {
			// The paper solves for weight·x. Solving for x keeps the saturation bound's meaning,
			// and with the weight in the norm the loop stops at the same iteration.
			pass, _ := s.backward.run(s.Stop, weight)
			result.Backward, x = &pass, pass.Solution
		}
		byP, byQ := Mul(weight, Sub(x, q)), Mul(weight, later)
		return append([]*Node{byP, byQ}, s.Gradient(weight, x, z)...)
	}
	result.Rest = ops.CustomGradient(s.Sum(ops.Outside, rest), s.inputs(), gradients)
	return result
}

// SolveByEntry is Solve before the sum over each system: the result's First and Rest are q ⊙ p and
// q ⊙ (z − p), in the shape of z. With q = 1 they add up to a z that has a gradient.
//
// The loss may then weigh each entry differently, by g, so the gradient always takes the second loop,
// x = g ⊙ q + Mᵀx. Its terms have both signs and prove nothing, so it stops on the tolerance alone.
// The forward pass has already proved that the series of M converges.
func SolveByEntry(problem Problem, settings Settings) *Result {
	s := newSolver(problem, settings)
	p, q := s.p, s.q
	result := &Result{First: Mul(q, p)}
	result.Forward, _ = s.forward.run(s.Start, nil)
	z := result.Forward.Solution
	later := s.Map(ops.Outside, z)

	gradients := func(g *Node) []*Node {
		// The loop solves for x over this scale, so that its squares neither vanish nor saturate.
		scale := largest(Mul(g, q))
		b := ops.Barrier(Div(Mul(g, q), scale))
		backward := s.backward
		backward.proved = Equal(result.Forward.Outcome, Const(g.Graph(), int32(Converged)))
		pass, _ := backward.run(b, nil)
		x := pass.Solution
		pass.Solution = Mul(x, scale)
		result.Backward = &pass
		byP, byQ := Mul(scale, Sub(x, b)), Mul(g, later)
		return append([]*Node{byP, byQ}, s.Gradient(scale, x, z)...)
	}
	result.Rest = ops.CustomGradient(Mul(q, later), s.inputs(), gradients)
	return result
}

// solver is a Problem with its defaults written out.
type solver struct {
	Problem
	p, q              *Node // Start and Stop in the shape of z
	forward, backward series
	selfAdjoint       bool // x = z, and the second loop is not asked for
}

func newSolver(problem Problem, settings Settings) solver {
	if settings.Method == ConjugateGradients && problem.Transpose != nil {
		panic(errors.New("conjugate gradients need a symmetric map"))
	}
	s := solver{Problem: problem}
	s.Stop = cmp.Or(s.Stop, s.Start)
	s.selfAdjoint = s.Transpose == nil && s.Stop == s.Start && !settings.BackwardSolve
	if s.Transpose == nil {
		s.Transpose = s.Map
	}
	if s.Sum == nil {
		s.Sum = func(_ Use, x *Node) *Node { return ReduceAllSum(x) }
		s.Spread = func(_ Use, x *Node) *Node { return x }
	}
	if s.Gradient == nil {
		s.Gradient = problem.automaticGradient
	}
	shape := s.Start.Shape()
	if s.Dimensions != nil {
		shape = shapes.Make(shape.DType, s.Dimensions...)
	}
	s.p, s.q = BroadcastToShape(s.Start, shape), BroadcastToShape(s.Stop, shape)
	s.forward = series{apply: s.Map, perSystem: s.Sum, spread: s.Spread, shape: shape, Settings: settings}
	s.backward = s.forward
	s.backward.apply = s.Transpose
	s.forward.factors = s.Factors
	if problem.Transpose == nil {
		s.backward.factors = s.Factors
	}
	return s
}

// inputs lists the nodes that get a gradient.
func (s solver) inputs() []*Node { return append([]*Node{s.p, s.q}, s.Params...) }

// automaticGradient differentiates one application of Map. It does so by copies of the parameters,
// so that a parameter computed from another is not counted twice.
func (problem Problem) automaticGradient(weight, x, z *Node) []*Node {
	copies, copyOf := make([]*Node, len(problem.Params)), map[*Node]*Node{}
	for i, param := range problem.Params {
		copies[i] = Identity(param)
		copyOf[param] = copies[i]
	}
	mapped := problem.Map(func(n *Node) *Node { return cmp.Or(copyOf[n], n) }, z)
	return autodiff.Gradient(ReduceAllSum(Mul(StopGradient(Mul(weight, x)), mapped)), copies...)
}
