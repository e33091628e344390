// Package metric holds the scores of rankings and of sets of words.
package metric

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Curve counts the negatives and the positives at or above each distinct score, from the highest down.
// It starts with none of either. Tied scores enter together.
type Curve [][2]float64

// NewCurve ranks the scores. It is an error if one is NaN, or if there is only one class.
func NewCurve(scores []float64, positive []bool) (Curve, error) {
	if !slices.Contains(positive, true) || !slices.Contains(positive, false) {
		return nil, errors.New("there is only one class, so ROC-AUC and PR-AUC are not defined")
	}
	if slices.ContainsFunc(scores, math.IsNaN) {
		return nil, errors.New("a score is NaN")
	}
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	curve, counts := Curve{{}}, [2]float64{}
	for rank, i := range order {
		if positive[i] {
			counts[1]++
		} else {
			counts[0]++
		}
		if rank+1 == len(order) || scores[order[rank+1]] != scores[i] {
			curve = append(curve, counts)
		}
	}
	return curve, nil
}

// ROC returns the rates of false and of true positives at the curve's corners.
func (c Curve) ROC() (points [][2]float64) {
	all := c[len(c)-1]
	for i, p := range c {
		if i == 0 || i == len(c)-1 || c[i-1][0] != c[i+1][0] && c[i-1][1] != c[i+1][1] {
			points = append(points, [2]float64{p[0] / all[0], p[1] / all[1]})
		}
	}
	return points
}

// ROCAUC is the chance that a positive ranks above a negative, where a tie counts half.
func (c Curve) ROCAUC() (area float64) {
	for i, p := range c[1:] {
		area += (p[0] - c[i][0]) * (p[1] + c[i][1]) / 2
	}
	return area / (c[len(c)-1][0] * c[len(c)-1][1])
}

// PRAUC is the average precision: the mean, over the positives, of the precision at their score.
func (c Curve) PRAUC() (area float64) {
	for i, p := range c[1:] {
		area += (p[1] - c[i][1]) * p[1] / (p[0] + p[1])
	}
	return area / c[len(c)-1][1]
}

// F1 is the harmonic mean of the precision and the recall of a set of words. Order and repeats do not count.
func F1(predicted, wanted []string) float64 {
	set := func(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
	predicted, wanted = set(predicted), set(wanted)
	both := len(predicted) + len(wanted)
	return 2 * float64(both-len(set(slices.Concat(predicted, wanted)))) / float64(max(1, both))
}
