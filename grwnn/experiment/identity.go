package experiment

import (
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
)

// undigested returns what decides a run's numbers though neither digest covers it. It is empty for
// the catalogue's datasets with no class weights, so the keys of their records do not depend on it.
func (s *Subject) undigested(run Run) map[string]any {
	facts, d := map[string]any{}, s.Dataset
	if d == nil {
		return facts
	}
	if strings.Contains(run.Settings.ClassWeights, "=") { // the weights go to the classes by name
		names := [][]string{d.ClassNames}
		for _, t := range d.Targets {
			names = append(names, t.ClassNames)
		}
		facts["class names"] = names
	}
	if len(d.Classes) > 0 && slices.Max(d.Classes)+1 < len(d.ClassNames) { // a class with no graphs has an output too
		facts["classes"] = len(d.ClassNames)
	}
	if run.Fold >= 0 && run.Fold < len(s.Folds.All) && s.Folds.All[run.Fold].Number != run.Fold { // it enters the seed
		facts["fold number"] = s.Folds.All[run.Fold].Number
	}
	if slices.ContainsFunc(d.Graphs, (*data.Graph).Directed) && !slices.ContainsFunc(d.Graphs, hasOneWayEdge) {
		facts["directed"] = true
	}
	return facts
}

func hasOneWayEdge(g *data.Graph) bool {
	return !slices.Equal(slices.Collect(g.Edges()), slices.Collect(g.Reverse().Edges()))
}
