package experiment

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/compute/support/xslices"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// state names how far a job is.
func state(j Job) string {
	switch {
	case j.Done:
		return "done"
	case j.Key == "":
		return "waiting"
	case j.Final:
		return "final"
	}
	return "trial"
}

func TestJobsKeepTheirPlacesThroughBothStages(t *testing.T) {
	Offline(t)
	plan := Plan{Level: Paper, Folds: 1, Settings: tiny, Datasets: []string{"MUTAG", "NCI1"}, Models: []string{"grwnn"}}
	plan.Settings.Width = 8
	untouched := []string{"trial", "trial", "waiting", "waiting", "waiting"}
	// list checks the states of MUTAG's jobs. NCI1 is not to be had, so its jobs stay untouched.
	list := func(onMUTAG ...string) []Job {
		t.Helper()
		jobs := Must(Jobs(plan, func(p Plan) error {
			_, err := Table1(t.Context(), p)
			return err
		}))(t)
		if got, want := xslices.Map(jobs, state), slices.Concat(onMUTAG, untouched); !slices.Equal(got, want) {
			t.Fatalf("the jobs are %v, want %v", got, want)
		}
		for i, j := range jobs {
			if want := untouched[i%len(untouched)] == "waiting"; j.Final != want {
				t.Errorf("job %d has Final %v, want %v", i, j.Final, want)
			}
		}
		return jobs
	}
	Must(0, plan.Compute(t.Context(), list(untouched...)[1:5]))(t)
	err := plan.Compute(t.Context(), list("trial", "done", "waiting", "waiting", "waiting"))
	if want := "NCI1 is not in GRWNN_DATA"; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
	Must(0, plan.Compute(t.Context(), list("done", "done", "final", "final", "final")[:5]))(t)
	list("done", "done", "done", "done", "done")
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
