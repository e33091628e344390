package experiment_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestFigure1aChoosesLambdaOnValidation(t *testing.T) {
	Offline(t)
	e := Must(experiment.Figure1a(t.Context(), experiment.Plan{
		Level: experiment.Standard, Datasets: []string{"MUTAG"}, Models: []string{"grwnn"},
		Settings: grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 2, Batch: 200},
	}))(t)
	mutag, best, want := Must(experiment.LoadOrMUTAG(t.Context(), "MUTAG"))(t), [2]float64{}, ""
	for _, inverse := range []float64{5, 10, 20} {
		s := grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 2, Batch: 200, Lambda: 1 / inverse, ChooseBy: "roc_auc"}
		v := Must(experiment.Runner{RecordedOnly: true}.Do(t.Context(), mutag, []experiment.Run{{Settings: s}}))(t)[0].Chosen().Validation
		if area := v.Others["roc_auc"]; area > best[0] || area == best[0] && v.Loss < best[1] {
			best, want = [2]float64{area, v.Loss}, fmt.Sprintf("λ = 1/%v was chosen", inverse)
		}
	}
	for _, text := range []string{want, "standard: 1 of 10 seeds, 2 of 300 epochs"} {
		if !strings.Contains(e.String(), text) || len(Must(e.Figure.Encode("svg"))(t)) == 0 {
			t.Errorf("no %q in\n%s", text, e)
		}
	}
}

func TestFigure1aCountsEachModelsOwnEpochs(t *testing.T) {
	Offline(t)
	e := Must(experiment.Figure1a(t.Context(), experiment.Plan{
		Level: experiment.Standard, Datasets: []string{"MUTAG"}, Models: []string{"himp"}, Settings: grwnn.Settings{Epochs: 2, Batch: 200},
	}))(t)
	if want := "standard: 1 of 10 seeds, 2 of 50 epochs"; !strings.Contains(e.String(), want) {
		t.Errorf("no %q in\n%s", want, e)
	}
}

func TestTheShippedRecordsOfOGB(t *testing.T) {
	Offline(t)
	plan := experiment.Plan{Level: experiment.Standard}
	table := Must(experiment.Table3(t.Context(), plan))(t)
	for row, want := range map[int][]string{
		0: {"ogbg-molhiv", "measured", "41127", "25.5", "27.5", "80.0", "10.0", "10.0"},
		2: {"ogbg-code2", "measured", "not run"},
	} {
		if got := table.Summary.Rows[row][:len(want)]; !slices.Equal(got, want) {
			t.Errorf("row %d starts with %q, want %q", row, got, want)
		}
	}
	figure := Must(experiment.Figure1a(t.Context(), plan))(t)
	for _, row := range figure.Summary.Rows {
		var measured float64
		_, _ = fmt.Sscan(row[4], &measured) // the other cells are words
		if row[0] == "ogbg-code2" && row[4] != "not run" || row[0] == "ogbg-molhiv" && measured < 60 {
			t.Errorf("got the row %q, want ogbg-code2 not run and ogbg-molhiv at 60 or more", row)
		}
	}
	if got, want := len(figure.Summary.Rows), 9+4; got != want {
		t.Errorf("got %d rows, want %d", got, want)
	}
	for want, caption := range map[string]string{"--datasets ogbg-code2": figure.Caption, "λ = 1/10 is the default": figure.Summary.Caption} {
		if !strings.Contains(caption, want) {
			t.Errorf("no %q in %q", want, caption)
		}
	}
}
