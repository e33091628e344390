package model

import (
	"cmp"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
)

// grid is the candidates of a search, while a family's Grid multiplies them.
type grid struct {
	candidates []Settings
	// featureless says that the vertices have neither labels nor attributes.
	featureless bool
	dataset     *data.Dataset
}

// Grid returns the settings among which the published protocol chooses on a dataset, which may be nil.
// What base sets is not varied. A family with no grid has the one candidate base.
func Grid(base Settings, d *data.Dataset, featureless bool) []Settings {
	chosen, err := Choose(base, d)
	if err != nil || chosen.Family().Grid == nil {
		return []Settings{base} // a fault is reported when that is resolved
	}
	return chosen.Family().Grid(grid{[]Settings{base}, featureless, d}).candidates
}

// vary combines each candidate with each value of one setting. Where that is set already, it stays.
func vary[T comparable](g grid, setting func(*Settings) *T, values ...T) grid {
	var combined []Settings
	for _, candidate := range g.candidates {
		for _, value := range values {
			varied := candidate
			*setting(&varied) = cmp.Or(*setting(&candidate), value)
			if !slices.Contains(combined, varied) {
				combined = append(combined, varied)
			}
		}
	}
	g.candidates = combined
	return g
}

// The settings that several grids vary.
func width(s *Settings) *int            { return &s.Width }
func layers(s *Settings) *int           { return &s.Layers }
func epochs(s *Settings) *int           { return &s.Epochs }
func dropout(s *Settings) *float64      { return &s.Dropout }
func learningRate(s *Settings) *float64 { return &s.LearningRate }
func aggregation(s *Settings) *string   { return &s.Aggregation }

// earlyStopping is how Errica et al. train every network: for up to 1,000 epochs, until 500 have brought no
// better validation loss or, in a second trial, accuracy. A benchmark with a score of its own keeps to that.
func earlyStopping(g grid) grid {
	g = vary(g, epochs, 1000)
	g = vary(g, func(s *Settings) *int { return &s.StopAfter }, 500)
	if benchmarkScore(g.dataset) != "" {
		return g
	}
	return vary(g, func(s *Settings) *string { return &s.ChooseBy }, task.Loss, task.Accuracy)
}
