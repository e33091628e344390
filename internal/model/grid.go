package model

import (
	"slices"

	"github.com/grwnn/grwnn/data"
)

// Axes is a grid. An axis lists its points, each as settings that are zero in all other fields.
type Axes [][]Settings

// Grid returns the settings among which the published protocol chooses on a dataset, which may be nil.
// What base sets is not varied. A family with no grid has the one candidate base.
func Grid(base Settings, d *data.Dataset, featureless bool) []Settings {
	candidates := []Settings{base}
	chosen, err := Choose(base, d)
	if err != nil || chosen.Family().Grid == nil {
		return candidates // a fault is reported when that is resolved
	}
	for _, axis := range chosen.Family().Grid(d, featureless) {
		candidates = vary(candidates, axis)
	}
	return candidates
}

// vary combines each candidate with each point of an axis. What a candidate has set already stays.
func vary(candidates, axis []Settings) (combined []Settings) {
	for _, candidate := range candidates {
		for _, point := range axis {
			if varied := candidate.Over(point); !slices.Contains(combined, varied) {
				combined = append(combined, varied)
			}
		}
	}
	return combined
}
