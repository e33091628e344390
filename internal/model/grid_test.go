package model_test

import (
	"slices"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func bonded() *data.Graph {
	g := Complete(2, 0)
	g.EdgeLabels = [][]int{{0}}
	return g
}

var (
	papers = &data.Dataset{Name: "ENZYMES", Lambda: 0.05}
	molhiv = &data.Dataset{Name: "ogbg-molhiv", Lambda: 0.05, Graphs: []*data.Graph{bonded()}}
	code2  = &data.Dataset{Name: "ogbg-code2"}
	own    = &data.Dataset{Graphs: []*data.Graph{Complete(3, 0)}}
)

// trials resolves a grid, and fails if two of its candidates are the same run.
func trials(t *testing.T, base grwnn.Settings, d *data.Dataset, featureless bool) (all []grwnn.Settings) {
	t.Helper()
	for _, candidate := range model.Grid(base, d, featureless) {
		resolved := Must(candidate.Resolve(d))(t)
		if slices.Contains(all, resolved) {
			t.Errorf("%s on %q tries this twice: %+v", base.Model, d.Name, resolved)
		}
		all = append(all, resolved)
	}
	return all
}

func TestEveryTrialOfAGridIsARunOfItsOwn(t *testing.T) {
	// The sizes on the paper's datasets, on ogbg-molhiv, on ogbg-code2 and on a user's graphs.
	// OGB's have one score to choose by, and on molecules "gin" means "gine".
	for name, sizes := range map[string][4]int{
		"grwnn": {16, 16, 16, 16}, "grwnn-fixed": {16, 16, 16, 16}, "rwnn2": {8, 8, 8, 8},
		"gin": {128, 1, 64, 128}, "graphsage": {72, 36, 36, 72}, "dgcnn": {48, 24, 24, 48}, "diffpool": {6, 3, 3, 6}, "ecc": {16, 8, 8, 16},
		"gcn": {2, 1, 1, 2}, "gine": {2, 1, 1, 2}, "pna": {2, 1, 1, 2}, "wl": {1, 1, 1, 1},
	} {
		for i, d := range []*data.Dataset{papers, molhiv, code2, own} {
			if got := len(trials(t, grwnn.Settings{Model: name}, d, false)); got != sizes[i] {
				t.Errorf("%s on %q has %d trials, want %d", name, d.Name, got, sizes[i])
			}
		}
	}
}

func TestHalfOfTheTrialsHaveNoDropout(t *testing.T) {
	for _, c := range []struct {
		base grwnn.Settings
		d    *data.Dataset
	}{{grwnn.Settings{}, papers}, {grwnn.Settings{}, molhiv}, {grwnn.Settings{}, own}, {grwnn.Settings{Preset: "auto"}, molhiv}, {grwnn.Settings{Model: "gin"}, papers}} {
		all := trials(t, c.base, c.d, false)
		without := slices.DeleteFunc(slices.Clone(all), func(s grwnn.Settings) bool { return s.Dropout > 0 })
		if 2*len(without) != len(all) {
			t.Errorf("%+v on %q: %d of %d", c.base, c.d.Name, len(without), len(all))
		}
	}
	// Where no dropout is the default, the trial must be the run that has the default's record.
	if want := Must(grwnn.Settings{}.Resolve(papers))(t); !slices.Contains(trials(t, grwnn.Settings{}, papers, false), want) {
		t.Error("no trial has the default settings")
	}
}

func TestAGridKeepsWhatIsGivenAndFollowsItsSource(t *testing.T) {
	for _, s := range trials(t, grwnn.Settings{HiddenGraphs: 7, Dropout: -1}, own, true) {
		if s.HiddenGraphs != 7 || s.Dropout > 0 || s.Width > 16 || s.Preset != "auto" {
			t.Errorf("%+v", s)
		}
	}
	for name, epochs := range map[string]int{"diffpool": 3000, "dgcnn": 1000} {
		if s := trials(t, grwnn.Settings{Model: name}, papers, false)[0]; s.Epochs != epochs || s.StopAfter != 500 {
			t.Errorf("%+v", s)
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{"": "GRWNN", "rwnn12": "12-step RWNN", "gine": "GIN", "gsn": "GSN", "rwnn01": "RWNN01", "rwnn100": "RWNN100"} {
		if got := model.Title(name); got != want {
			t.Errorf("%q has the title %q, want %q", name, got, want)
		}
	}
}
