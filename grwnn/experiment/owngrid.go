package experiment

import (
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/grwnn"
)

// ownGrid returns the plan's Grid, with each entry completed by the plan's Settings. It refuses a grid
// in which the choice would not be what it seems.
func ownGrid(subject *Subject, plan Plan) (candidates []grwnn.Settings, err error) {
	var resolved []grwnn.Settings
	for i, entry := range plan.Grid {
		settings := entry.Over(plan.Settings)
		run, err := subject.resolve(Run{Settings: settings})
		if err != nil {
			return nil, fmt.Errorf("in Grid[%d]: %w", i, err)
		}
		if twin := slices.Index(resolved, run.Settings); twin >= 0 {
			return nil, fmt.Errorf("the entries Grid[%d] and Grid[%d] are the same setting: a zero means the default, "+
				"so write Dropout: -1 for none, and 1.0/20 for a fraction", twin, i)
		}
		candidates, resolved = append(candidates, settings), append(resolved, run.Settings)
		if ours, first := criterion(run.Settings), criterion(resolved[0]); ours != first {
			return nil, fmt.Errorf("the entry Grid[%d] is judged by %s and Grid[0] by %s: give them one ChooseBy", i, ours, first)
		}
	}
	for fold := 0; subject.Folds != nil && fold < subject.foldCount; fold++ {
		if len(subject.Folds.All[fold].Validation) == 0 {
			return nil, fmt.Errorf("fold %d of %s has no validation graphs to choose on", fold, subject.id.Name)
		}
	}
	return candidates, nil
}
