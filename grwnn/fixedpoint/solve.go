package fixedpoint

import (
	"cmp"
	"errors"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Solve adds the problem's loop and its implicit gradient to the computation.
// Like all graph-building code it panics if shapes disagree or the method does not fit.
func Solve(problem Problem, settings Settings) *Result {
	s := newSolver(problem, settings)
	p, q := s.p, s.q
	result := &Result{First: s.Sum(Mul(q, p))}
	forward, last := s.forward.solve(s.Start, nil)
	result.Forward = forward
	z := forward.Solution
	later := s.Map(z) // z − p, without the cancellation
	rest := Mul(q, later)
	if last != nil && s.selfAdjoint { // a fast path that spares that product
		z, later, rest = last.reused(q)
	}

	params, byParams := s.throughMap(z)
	gradients := func(upstream *Node) []*Node {
		weight, x := s.Spread(upstream), z
		if !s.selfAdjoint {
			// The paper solves for weight·x. Solving for x keeps the saturation bound's meaning,
			// and with the weight in the norm the loop stops at the same iteration.
			pass, _ := s.backward.solve(s.Stop, weight)
			result.Backward, x = &pass, pass.Solution
		}
		byP, byQ := Mul(weight, Sub(x, q)), Mul(weight, later)
		return append([]*Node{byP, byQ}, byParams(weight, x)...)
	}
	result.Rest = ops.CustomGradient(s.Sum(rest), append([]*Node{p, q}, params...), gradients)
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
	result.Forward, _ = s.forward.solve(s.Start, nil)
	z := result.Forward.Solution
	later := s.Map(z)

	params, byParams := s.throughMap(z)
	gradients := func(g *Node) []*Node {
		// The loop solves for x over this scale, so that its squares neither vanish nor saturate.
		scale := largest(Mul(g, q))
		b := ops.Barrier(Div(Mul(g, q), scale))
		backward := s.backward
		backward.proved = Equal(result.Forward.Outcome, Const(g.Graph(), int32(Converged)))
		pass, _ := backward.solve(b, nil)
		x := pass.Solution
		pass.Solution = Mul(x, scale)
		result.Backward = &pass
		byP, byQ := Mul(scale, Sub(x, b)), Mul(g, later)
		return append([]*Node{byP, byQ}, byParams(scale, x)...)
	}
	result.Rest = ops.CustomGradient(Mul(q, later), append([]*Node{p, q}, params...), gradients)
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
	if (settings.Method == ConjugateGradients || settings.Contraction) && problem.Transpose != nil {
		panic(errors.New("conjugate gradients need a symmetric map"))
	}
	s := solver{Problem: problem}
	s.Stop = cmp.Or(s.Stop, s.Start)
	s.selfAdjoint = s.Transpose == nil && s.Stop == s.Start && !settings.BackwardSolve
	if s.Transpose == nil {
		s.Transpose = s.Map
	}
	if s.Sum == nil {
		s.Sum = func(x *Node) *Node { return ReduceAllSum(x) }
		s.Spread = func(x *Node) *Node { return x }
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

// throughMap returns the nodes by which the gradient enters M, and the gradient of the sum of weight·x·Mz by each.
// Without a written gradient that is Mz itself, from which automatic differentiation goes on.
func (s solver) throughMap(z *Node) (params []*Node, byParams func(weight, x *Node) []*Node) {
	if s.Gradient == nil {
		return []*Node{s.Map(z)}, func(weight, x *Node) []*Node { return []*Node{Mul(weight, x)} }
	}
	return s.Params, func(weight, x *Node) []*Node { return s.Gradient(weight, x, z) }
}
