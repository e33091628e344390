package grwnn

import (
	"testing"

	"github.com/grwnn/grwnn/data"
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
