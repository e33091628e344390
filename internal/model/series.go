package model

import (
	"math"
	"slices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
)

// This file has what the families with a geometric series share.

// SolverSettings returns the settings of the fixed-point solver.
func (s Settings) SolverSettings() fixedpoint.Settings {
	return fixedpoint.Settings{Method: s.Solver, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, BackwardSolve: s.BackwardSolve}
}

// Shrinkage is a ratio of one term to the last at which a series meets the tolerance before the solver's cap.
func (s Settings) Shrinkage() float64 { return 0.9 * math.Pow(s.Tolerance, 1/float64(s.MaxIterations)) }

// BelowBothRadii uses that no similarity is above 1, so that the terms shrink at least by λ times
// the two graphs' spectral radii.
func BelowBothRadii(s Settings, radius float64, weights map[string][]float32) float64 {
	hiddenRadius := float64(s.HiddenVertices - 1)
	if s.Edges == "relu" { // the only edges that can weigh more than 1
		hiddenRadius *= max(1, float64(slices.Max(weights["hidden.edges"])))
	}
	return min(s.Lambda/2, s.Shrinkage()/(radius*hiddenRadius))
}
