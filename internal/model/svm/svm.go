package svm

import (
	"context"
	"math"
)

// problem is the dual of a C-SVM on two classes: minimise ½βᵀKβ − yᵀβ, where the coefficients β sum
// to zero and each lies between 0 and C·y. No Go library for it is maintained.
type problem struct {
	rows    [][]float32 // K, among all graphs
	members []int       // the graphs of the two classes
	signs   []float64   // y

	beta  []float64
	slack []float64 // y − Kβ, the bias that would put each graph on its margin
}

func newProblem(rows [][]float32, members []int, signs []float64) *problem {
	return &problem{rows, members, signs, make([]float64, len(members)), append([]float64(nil), signs...)}
}

// tolerance is LIBSVM's.
const tolerance = 1e-3

// solve runs sequential minimal optimisation with the second-order choice of pairs of Fan, Chen and
// Lin (JMLR 2005). It starts from the last solution, so C must not fall from call to call.
func (p *problem) solve(ctx context.Context, c float64) (bias float64, converged bool) {
	n := len(p.members)
	upper, lower, diagonal := make([]float64, n), make([]float64, n), make([]float64, n)
	for t, graph := range p.members {
		upper[t], lower[t], diagonal[t] = max(0, c*p.signs[t]), min(0, c*p.signs[t]), float64(p.rows[graph][graph])
	}
	for step := 0; step < 50_000+20*n && (step%1024 != 0 || ctx.Err() == nil); step++ {
		i, highest := 0, math.Inf(-1)
		for t, slack := range p.slack {
			if slack > highest && p.beta[t] < upper[t] {
				i, highest = t, slack
			}
		}
		rowI := p.rows[p.members[i]]
		j, lowest, gain, length := 0, math.Inf(1), 0.0, 0.0
		for t, slack := range p.slack {
			if gap := highest - slack; p.beta[t] > lower[t] {
				if slack < lowest {
					lowest = slack
				}
				if gap <= 0 {
					continue
				}
				curvature := diagonal[i] + diagonal[t] - 2*float64(rowI[p.members[t]])
				if curvature < 1e-12 {
					curvature = 1e-12
				}
				if gap*gap > gain*curvature {
					j, gain, length = t, gap*gap/curvature, gap/curvature
				}
			}
		}
		if highest-lowest < tolerance {
			return (highest + lowest) / 2, true
		}
		length = min(length, upper[i]-p.beta[i], p.beta[j]-lower[j])
		p.beta[i], p.beta[j] = towards(p.beta[i], upper[i], length), towards(p.beta[j], lower[j], -length)
		rowJ := p.rows[p.members[j]]
		for t, graph := range p.members {
			p.slack[t] -= length * (float64(rowI[graph]) - float64(rowJ[graph]))
		}
	}
	return 0, false
}

// towards adds a step to x, and lands on the bound exactly if the step reaches it.
func towards(x, bound, step float64) float64 {
	if step == bound-x {
		return bound
	}
	return x + step
}
