package experiment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/grwnn"
)

func hasHiddenGraphs(model string) bool { return model == "" || strings.Contains(model, "rwnn") }

func isKernel(model string) bool { return slices.Contains([]string{"sp", "gr", "wl", "rw"}, model) }

// axis returns every combination of the settings with a value of one field. Where that is set
// already, it stays.
func axis[T comparable](all []grwnn.Settings, field func(*grwnn.Settings) *T, values ...T) (combined []grwnn.Settings) {
	for _, s := range all {
		for _, value := range values {
			varied := s
			*field(&varied) = cmp.Or(*field(&s), value)
			if !slices.Contains(combined, varied) {
				combined = append(combined, varied)
			}
		}
	}
	return combined
}

// grid returns the settings among which level Paper chooses, less those that vary what base fixes.
// GRWNN's and the RWNN's are the paper's, and the others' are those of Errica et al. (2020).
func grid(base grwnn.Settings, featureless bool) []grwnn.Settings {
	var (
		width       = func(s *grwnn.Settings) *int { return &s.Width }
		layers      = func(s *grwnn.Settings) *int { return &s.Layers }
		dropout     = func(s *grwnn.Settings) *float64 { return &s.Dropout }
		rate        = func(s *grwnn.Settings) *float64 { return &s.LearningRate }
		aggregation = func(s *grwnn.Settings) *string { return &s.Aggregation }
	)
	all := []grwnn.Settings{base}
	if hasHiddenGraphs(base.Model) {
		all = axis(all, func(s *grwnn.Settings) *int { return &s.HiddenGraphs }, 32, 64)
		all = axis(all, func(s *grwnn.Settings) *int { return &s.HiddenVertices }, 5, 10)
		if featureless {
			all = axis(all, width, 8, 16)
		}
		if all = axis(all, width, 32, 64); strings.HasPrefix(base.Model, "rwnn") {
			return all
		}
		return axis(all, dropout, 0, 0.1)
	}

	switch base.Model {
	case "gin":
		all = nil
		for _, size := range [][2]int{{4, 64}, {4, 32}, {1, 64}, {2, 32}} {
			all = append(all, axis(axis([]grwnn.Settings{base}, layers, size[0]), width, size[1])...)
		}
		all = axis(all, func(s *grwnn.Settings) *int { return &s.Batch }, 32, 128)
		all = axis(all, func(s *grwnn.Settings) *bool { return &s.LearnEpsilon }, false, true)
		all = axis(axis(all, aggregation, "sum", "mean"), dropout, 0, 0.5)
	case "graphsage":
		all = axis(axis(axis(axis(all, rate, 1e-2, 1e-3, 1e-4), width, 32, 64), layers, 3, 5), aggregation, "sum", "max", "mean")
	case "dgcnn":
		all = axis(axis(axis(all, layers, 2, 3, 4), width, 32, 64), rate, 1e-4, 1e-5)
		all = axis(all, func(s *grwnn.Settings) *float64 { return &s.Quantile }, 0.6, 0.9)
	case "diffpool":
		all = axis(all, rate, 1e-3, 1e-4, 1e-5)
	case "ecc":
		all = axis(axis(axis(all, rate, 0.1, 0.01), dropout, 0.05, 0.25), width, 32, 64)
	}
	all = axis(all, func(s *grwnn.Settings) *int { return &s.Epochs }, 1000)
	all = axis(all, func(s *grwnn.Settings) *int { return &s.StopAfter }, 500)
	return axis(all, func(s *grwnn.Settings) *string { return &s.ChooseBy }, "loss", "accuracy")
}
