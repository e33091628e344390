package experiment

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestJobsKeepTheirPlacesThroughBothStages(t *testing.T) {
	Offline(t)
	plan := Plan{Level: Paper, Folds: 1, Settings: tiny, Datasets: []string{"MUTAG", "NCI1"}, Models: []string{"grwnn"}}
	plan.Settings.Width = 8
	// In the picture, a capital is done, "?" waits for a choice, and "f" is a final training.
	list := func(want string) []Job {
		jobs, got := Must(Jobs(plan, func(p Plan) error { _, err := Table1(t.Context(), p); return err }))(t), ""
		for _, j := range jobs {
			letter := map[[2]bool]string{{false, false}: "t", {true, false}: "f", {true, true}: "?"}[[2]bool{j.Final, j.Key == ""}]
			if j.Done {
				letter = strings.ToUpper(letter)
			}
			got += letter
		}
		if got != want {
			t.Fatalf("the jobs are %s, want %s", got, want)
		}
		return jobs
	}
	Must(0, plan.Compute(t.Context(), list("tt???tt???")[1:5]))(t)
	if err := plan.Compute(t.Context(), list("tT???tt???")); !strings.Contains(fmt.Sprint(err), "NCI1 is not in GRWNN_DATA") {
		t.Error(err)
	}
	Must(0, plan.Compute(t.Context(), list("TTffftt???")[:5]))(t)
	list("TTFFFtt???")
}

func TestExhibitsKeepThePresetPaperOnOwnGraphs(t *testing.T) {
	own := mutag(t)
	d := *own.Dataset
	d.Name, d.Lambda = "mine", 0
	own = Must(NewSubject(&d, own.Folds))(t)
	for want, work := range map[string]func(Plan) error{
		"paper": func(p Plan) error { _, err := Figure2(t.Context(), own, p); return err },
		"auto":  func(p Plan) error { _, err := CrossValidate(t.Context(), own, p); return err },
	} {
		if got := Must(Jobs(Plan{}, work))(t)[0].Settings.Preset; got != want {
			t.Errorf("the preset is %s, want %s", got, want)
		}
	}
}
