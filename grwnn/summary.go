package grwnn

import (
	"fmt"
	"strings"
)

// Summary names the model and, if it has them, its preset and λ. Call it on a trained [Model]'s
// settings, which have every default written out, to learn what was really used.
func (s Settings) Summary() string {
	var choices []string
	if !s.family().Registered {
		choices = append(choices, "the preset "+s.Preset)
	}
	if s.Lambda != 0 {
		choices = append(choices, fmt.Sprintf("λ = %.4g", s.Lambda))
	}
	summary := s.Model
	if len(choices) > 0 {
		summary += " with " + strings.Join(choices, " and ")
	}
	if s.Ensemble > 1 {
		summary += fmt.Sprintf(", as an ensemble of %d", s.Ensemble)
	}
	return summary
}
