package step

import (
	"math"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Optimiser departs from Adam at a constant rate. A Model chooses one by a method Optimiser.
type Optimiser struct {
	// Plain is gradient descent with no moments.
	Plain bool
	// Clip bounds the gradient's norm, and HalveEvery halves the rate every so many epochs. Zero does neither.
	Clip       float64
	HalveEvery int
	// TenthAfter lists the epochs after which the rate is divided by 10.
	TenthAfter []int
	// Decay shrinks the weights in each step by this times the rate, as AdamW does (Loshchilov and Hutter, ICLR 2019).
	Decay float64
	// Adversarial is the step size of FLAG (Kong et al., CVPR 2022), or zero. A gradient is then the mean
	// of three, between which a random shift of the embedded vertices climbs the loss.
	Adversarial float64
}

// OptimiserOf returns the optimiser that a model trains with.
func OptimiserOf(m Model) Optimiser {
	if own, ok := m.(interface{ Optimiser() Optimiser }); ok {
		return own.Optimiser()
	}
	return Optimiser{}
}

// gradients differentiates the objective by the parameters.
func (o Optimiser) gradients(in batch.Pass, params []*Node, objective func(batch.Pass) *Node) []*Node {
	if o.Adversarial == 0 {
		return autodiff.Gradient(objective(in), params...)
	}
	const ascents = 3
	var shift *Node
	in.Perturb = func(embedded *Node) *Node {
		if shift == nil {
			shift = MulScalar(MinusOne(MulScalar(in.Random(embedded), 2)), o.Adversarial)
		}
		shift = Identity(StopGradient(shift))
		return Add(embedded, shift)
	}
	means := xslices.Map(params, ZerosLike)
	for range ascents {
		loss := objective(in)
		gradients := autodiff.Gradient(loss, append(slices.Clip(params), shift)...)
		for i := range means {
			means[i] = Add(means[i], DivScalar(gradients[i], ascents))
		}
		shift = Add(shift, MulScalar(Sign(gradients[len(params)]), o.Adversarial))
	}
	return means
}

// step returns the next weights, moments and step count. If the squared gradient is not finite it
// changes nothing, and taken is 0.
func (o Optimiser) step(before state[*Node], gradient, rate *Node) (next state[*Node], taken *Node) {
	squared := ReduceAllSum(Square(gradient))
	if o.Clip > 0 {
		gradient = Mul(gradient, MinScalar(MulScalar(Reciprocal(AddScalar(Sqrt(squared), 1e-6)), o.Clip), 1))
	}
	steps, moments := OnePlus(before.steps), before.moments
	if !o.Plain {
		gradient, moments = adam(gradient, moments, steps)
	}
	if o.Decay > 0 {
		gradient = Add(gradient, MulScalar(before.weights, o.Decay))
	}
	finite := IsFinite(squared)
	next.weights = Where(finite, Sub(before.weights, Mul(rate, gradient)), before.weights)
	next.moments = Where(finite, moments, before.moments)
	next.steps = Where(finite, steps, before.steps)
	return next, ConvertDType(finite, steps.DType())
}

// adam returns the direction of a step and the next moments, with PyTorch's constants.
func adam(gradient, moments, steps *Node) (direction, next *Node) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	moment := func(i int, beta float64, value *Node) (mean, unbiased *Node) {
		mean = Add(MulScalar(Reshape(Slice(moments, AxisElem(i)), -1), beta), MulScalar(value, 1-beta))
		return mean, Mul(mean, ops.Barrier(Reciprocal(OneMinus(Exp(MulScalar(steps, math.Log(beta)))))))
	}
	first, mean := moment(0, beta1, gradient)
	second, variance := moment(1, beta2, Square(gradient))
	return Div(mean, AddScalar(Sqrt(variance), epsilon)), Stack([]*Node{first, second}, 0)
}
