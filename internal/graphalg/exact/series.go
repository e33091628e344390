package exact

import "gonum.org/v1/gonum/floats"

// Series steps through the terms (λW)ˡp of a geometric series: the decayed walks of each length l.
// Its user decides what to add up, and when to stop.
type Series struct {
	// Term is valid until the next call of Advance.
	Term []float64

	lambda  float64
	mulVec  func(dst, x []float64)
	product []float64
}

// NewSeries starts at the term p, which it overwrites. The function mulVec sets dst to W·x.
func NewSeries(lambda float64, mulVec func(dst, x []float64), p []float64) *Series {
	return &Series{Term: p, lambda: lambda, mulVec: mulVec, product: make([]float64, len(p))}
}

// Advance goes on to the walks that are one step longer.
func (s *Series) Advance() {
	s.mulVec(s.product, s.Term)
	floats.ScaleTo(s.Term, s.lambda, s.product)
}
