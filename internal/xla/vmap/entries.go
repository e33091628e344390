package vmap

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
)

// An operation on each entry is the same for many runs as for one, except that a scalar is now a vector.

// spread gives all operands one rank, by repeating each run's scalars to the shape of its other operands.
func (f *function) spread(operands ...value) []value {
	widest := f.program.shape(operands[0])
	for _, x := range operands {
		if shape := f.program.shape(x); shape.Rank() > widest.Rank() {
			widest = shape
		}
	}
	for i, x := range operands {
		if shape := f.program.shape(x); shape.Rank() < widest.Rank() {
			operands[i] = must(f.inner.BroadcastInDim(x, shapes.Make(shape.DType, widest.Dimensions...), []int{0}))
		}
	}
	return operands
}

func (f *function) pair(a, b value) (value, value) {
	both := f.spread(a, b)
	return both[0], both[1]
}

func (f *function) Where(condition, a, b value) (value, error) {
	all := f.spread(condition, a, b)
	return f.inner.Where(all[0], all[1], all[2])
}

func (f *function) ConvertDType(x value, to dtypes.DType) (value, error) {
	return f.inner.ConvertDType(x, to)
}

func (f *function) Bitcast(x value, to dtypes.DType) (value, error) { return f.inner.Bitcast(x, to) }

func (f *function) Abs(x value) (value, error)        { return f.inner.Abs(x) }
func (f *function) Ceil(x value) (value, error)       { return f.inner.Ceil(x) }
func (f *function) Cos(x value) (value, error)        { return f.inner.Cos(x) }
func (f *function) Erf(x value) (value, error)        { return f.inner.Erf(x) }
func (f *function) Exp(x value) (value, error)        { return f.inner.Exp(x) }
func (f *function) Expm1(x value) (value, error)      { return f.inner.Expm1(x) }
func (f *function) Floor(x value) (value, error)      { return f.inner.Floor(x) }
func (f *function) Identity(x value) (value, error)   { return f.inner.Identity(x) }
func (f *function) IsFinite(x value) (value, error)   { return f.inner.IsFinite(x) }
func (f *function) IsNaN(x value) (value, error)      { return f.inner.IsNaN(x) }
func (f *function) Log(x value) (value, error)        { return f.inner.Log(x) }
func (f *function) Log1p(x value) (value, error)      { return f.inner.Log1p(x) }
func (f *function) LogicalNot(x value) (value, error) { return f.inner.LogicalNot(x) }
func (f *function) Logistic(x value) (value, error)   { return f.inner.Logistic(x) }
func (f *function) Neg(x value) (value, error)        { return f.inner.Neg(x) }
func (f *function) Round(x value) (value, error)      { return f.inner.Round(x) }
func (f *function) Rsqrt(x value) (value, error)      { return f.inner.Rsqrt(x) }
func (f *function) Sign(x value) (value, error)       { return f.inner.Sign(x) }
func (f *function) Sin(x value) (value, error)        { return f.inner.Sin(x) }
func (f *function) Sqrt(x value) (value, error)       { return f.inner.Sqrt(x) }
func (f *function) Tanh(x value) (value, error)       { return f.inner.Tanh(x) }

func (f *function) Add(a, b value) (value, error)      { return f.inner.Add(f.pair(a, b)) }
func (f *function) Sub(a, b value) (value, error)      { return f.inner.Sub(f.pair(a, b)) }
func (f *function) Mul(a, b value) (value, error)      { return f.inner.Mul(f.pair(a, b)) }
func (f *function) Div(a, b value) (value, error)      { return f.inner.Div(f.pair(a, b)) }
func (f *function) Max(a, b value) (value, error)      { return f.inner.Max(f.pair(a, b)) }
func (f *function) Min(a, b value) (value, error)      { return f.inner.Min(f.pair(a, b)) }
func (f *function) Pow(a, b value) (value, error)      { return f.inner.Pow(f.pair(a, b)) }
func (f *function) Rem(a, b value) (value, error)      { return f.inner.Rem(f.pair(a, b)) }
func (f *function) Equal(a, b value) (value, error)    { return f.inner.Equal(f.pair(a, b)) }
func (f *function) NotEqual(a, b value) (value, error) { return f.inner.NotEqual(f.pair(a, b)) }
func (f *function) GreaterOrEqual(a, b value) (value, error) {
	return f.inner.GreaterOrEqual(f.pair(a, b))
}
func (f *function) GreaterThan(a, b value) (value, error) { return f.inner.GreaterThan(f.pair(a, b)) }
func (f *function) LessOrEqual(a, b value) (value, error) { return f.inner.LessOrEqual(f.pair(a, b)) }
func (f *function) LessThan(a, b value) (value, error)    { return f.inner.LessThan(f.pair(a, b)) }
func (f *function) LogicalAnd(a, b value) (value, error)  { return f.inner.LogicalAnd(f.pair(a, b)) }
func (f *function) LogicalOr(a, b value) (value, error)   { return f.inner.LogicalOr(f.pair(a, b)) }
func (f *function) BitwiseAnd(a, b value) (value, error)  { return f.inner.BitwiseAnd(f.pair(a, b)) }
func (f *function) BitwiseOr(a, b value) (value, error)   { return f.inner.BitwiseOr(f.pair(a, b)) }
func (f *function) ShiftRightLogical(a, b value) (value, error) {
	return f.inner.ShiftRightLogical(f.pair(a, b))
}

func (f *function) OptimizationBarrier(operands ...value) ([]value, error) {
	return f.inner.OptimizationBarrier(operands...)
}
