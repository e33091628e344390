package grwnn

import "fmt"

// Summary names the model, its preset and, if it has one, its λ. Call it on a trained [Model]'s
// settings, which have every default written out, to learn what was really used.
func (s Settings) Summary() string {
	summary := fmt.Sprintf("%s with the preset %s", s.Model, s.Preset)
	if s.Lambda != 0 && !s.family().IgnoresLambda {
		summary += fmt.Sprintf(" and λ = %.4g", s.Lambda)
	}
	return summary
}
