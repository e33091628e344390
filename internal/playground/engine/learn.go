package engine

import "math"

const (
	largestMove = 0.04 // the most that one step changes a weight
	safeRate    = 0.9  // no step raises λρ above this
)

// Contrast says how well the hidden graph H tells G from G′.
type Contrast struct {
	// Obstacle is "diverges" if either kernel has no sum, and "empty" if either is 0. Then only Bounds are set.
	Obstacle string `json:"obstacle"`
	// Bounds hold for both kernels.
	Bounds
	// Kernels are k(G, H) and k(G′, H), and Ratio is the first over the second.
	Kernels [2]float64 `json:"kernels"`
	Ratio   float64    `json:"ratio"`
	// Gradient is the derivative of log Ratio by the weight of each edge of H.
	Gradient [][]float64 `json:"gradient"`
}

// Compare returns the numbers of the view Learn.
func Compare(e Example) Contrast {
	products := []product{multiply(e.G, e.H), multiply(e.Rival, e.H)}
	degrees := max(e.G.largestDegree(), e.Rival.largestDegree()) * e.H.largestDegree()
	c := Contrast{Bounds: boundsOf(e.Lambda, degrees, max(products[0].radius, products[1].radius)), Gradient: zeros(e.H.Order())}
	if c.Diverges {
		return Contrast{Obstacle: "diverges", Bounds: c.Bounds}
	}
	for which, sign := range []float64{1, -1} {
		p := products[which]
		solution, err := p.Solve(p.w, e.Lambda)
		if err != nil { // so near the limit that the system is singular in float64
			return Contrast{Obstacle: "diverges", Bounds: c.Bounds}
		}
		k := solution.Value()
		if k == 0 {
			return Contrast{Obstacle: "empty", Bounds: c.Bounds}
		}
		c.Kernels[which] = k
		_, _, byHidden := solution.Derivatives()
		for i, row := range c.Gradient {
			for j := range row {
				if i != j { // an edge is two entries of the matrix, and d log k = dk / k
					row[j] += sign * (byHidden.At(i, j) + byHidden.At(j, i)) / k
				}
			}
		}
	}
	c.Ratio = c.Kernels[0] / c.Kernels[1]
	return c
}

// Learn returns the weights of H after one step up the gradient, or nil if no step raises the ratio.
// A step is halved until it raises the ratio and keeps both series well away from diverging.
func Learn(e Example) [][]float64 {
	before, weights := Compare(e), e.H.Weights
	if before.Obstacle != "" {
		return nil
	}
	steepest := steepestFree(weights, before.Gradient)
	if steepest < 1e-9 { // rounding errors, and no direction
		return nil
	}
	for move := largestMove; move >= 0.001; move /= 2 {
		e.H.Weights = moved(weights, before.Gradient, move/steepest)
		after := Compare(e)
		if after.Ratio > before.Ratio && after.Rate <= max(safeRate, before.Rate) {
			return e.H.Weights
		}
	}
	return nil
}

// steepestFree returns the largest slope among the weights that are free to follow it.
func steepestFree(weights, gradient [][]float64) (steepest float64) {
	for i, row := range gradient {
		for j, slope := range row {
			if slope > 0 && weights[i][j] < 1 || slope < 0 && weights[i][j] > 0 {
				steepest = max(steepest, math.Abs(slope))
			}
		}
	}
	return steepest
}

// moved keeps each weight between 0 and 1, and to the three decimals that the page's address holds.
func moved(weights, gradient [][]float64, rate float64) [][]float64 {
	result := zeros(len(weights))
	for i, row := range weights {
		for j, weight := range row {
			weight += rate * gradient[i][j]
			result[i][j] = math.Round(1000*min(1, max(0, weight))) / 1000
		}
	}
	return result
}
