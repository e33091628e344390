package sweep

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/sweep/store"
)

// Setup is what the runs of a sweep have in common. With a fold and settings, it decides a run's numbers.
type Setup struct {
	// Where only records are at hand, Folds is nil, and Dataset has its name and λ but no graphs.
	Dataset             *data.Dataset
	Folds               *data.Folds
	Digest, FoldsDigest string
	// ValidationOnly leaves the test graphs unscored, because the runs inform a choice.
	ValidationOnly bool
	// TimedOn names the machine, if the runs are for their times alone. They then score nothing.
	TimedOn string
}

// Key names the record of a run with resolved settings. It is a hash of all that decides the run's numbers.
func (s Setup) Key(ctx context.Context, fold int, resolved model.Settings) (string, error) {
	settings := model.InKey(resolved, s.Dataset)
	paper, err := model.Settings{Preset: "paper"}.Resolve(nil)
	if err != nil {
		return "", err
	}
	identity := map[string]any{
		"dataset": s.Digest, "folds": s.FoldsDigest, "fold": fold,
		"model": settings.Model, "revision": settings.Family().Revision, "settings": changedSettings(settings, paper),
	}
	if s.Folds != nil {
		maps.Copy(identity, s.undigested(fold, resolved))
	}
	program, err := model.Fingerprint(ctx, settings, s.Dataset)
	if err != nil {
		return "", err
	}
	if program != "" { // that of a registered architecture
		identity["program"] = program
	}
	if s.ValidationOnly {
		identity["validation only"] = true
	}
	if s.TimedOn != "" {
		identity["timed on"] = s.TimedOn
	}
	return store.Key(identity)
}

// changedSettings returns those that are set and differ from the paper's, by their names in files. The others are
// left out of a key, so that a new setting does not orphan old records.
func changedSettings(s, paper model.Settings) map[string]any {
	changed := map[string]any{}
	for _, setting := range model.Declared {
		if value := setting.In(&s); !value.IsZero() && !value.Equal(setting.In(&paper)) {
			changed[setting.Name] = value.Interface()
		}
	}
	return changed
}

// undigested returns what decides a run's numbers though neither digest covers it. It is empty for
// the catalogue's datasets with no class weights, so the keys of their records do not depend on it.
func (s Setup) undigested(fold int, settings model.Settings) map[string]any {
	facts, d := map[string]any{}, s.Dataset
	if weightsByName := strings.Contains(settings.ClassWeights, "="); weightsByName {
		names := [][]string{d.ClassNames}
		for _, t := range d.Targets {
			names = append(names, t.ClassNames)
		}
		facts["class names"] = names
	}
	if len(d.Classes) > 0 && slices.Max(d.Classes)+1 < len(d.ClassNames) { // a class with no graphs has an output too
		facts["classes"] = len(d.ClassNames)
	}
	if fold < len(s.Folds.All) && s.Folds.All[fold].Number != fold { // it enters the seed
		facts["fold number"] = s.Folds.All[fold].Number
	}
	if slices.ContainsFunc(d.Graphs, (*data.Graph).Directed) && !slices.ContainsFunc(d.Graphs, hasOneWayEdge) {
		facts["directed"] = true
	}
	return facts
}

func hasOneWayEdge(g *data.Graph) bool {
	return !slices.Equal(slices.Collect(g.Edges()), slices.Collect(g.Reverse().Edges()))
}
