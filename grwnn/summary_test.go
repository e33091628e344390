package grwnn

import (
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/testenv"
)

func TestASummaryNamesWhatTheDefaultsChose(t *testing.T) {
	d := &data.Dataset{Graphs: []*data.Graph{testenv.Complete(3, 0)}, Lambda: 0.2}
	for want, s := range map[string]Settings{
		"grwnn with the preset paper and λ = 0.2":        {},
		"grwnn with the preset paper and λ = 0.05":       {Lambda: 1.0 / 20},
		"grwnn with the preset auto and λ = 0.8":         {Preset: "auto"},
		"gin with the preset paper, as an ensemble of 3": {Model: "gin", Ensemble: 3},
		"gin with the preset paper":                      {Model: "gin"},
		"rwnn3 with the preset paper":                    {Model: "rwnn3"},
	} {
		if got := testenv.Must(s.Resolve(d))(t).Summary(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFewCappedSeriesInTrainingAreNoTrouble(t *testing.T) {
	for capped, told := range map[float64]bool{0.001: false, 0.05: true} {
		report := Report{Epochs: History{{Backward: history.Pass{Capped: capped}}}}
		if trouble := report.Trouble(); (trouble != "") != told {
			t.Errorf("at a fraction of %v the trouble is %q", capped, trouble)
		}
	}
}
