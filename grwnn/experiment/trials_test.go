package experiment

import (
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestATrialScoresNoTestGraphsAndHasItsOwnRecord(t *testing.T) {
	Offline(t)
	subject := Must(LoadOrMUTAG(t.Context(), "MUTAG"))(t)
	runs := repeated(grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 2, Batch: 200, Seed: 25}, 1, 1)
	blind := Must(Runner{}.carryOut(t.Context(), subject, study{runs: runs, validationOnly: true}))(t).records[0]
	if blind.Test.Loss != 0 || len(blind.Rules) > 0 || blind.Chosen().Validation.Loss == 0 {
		t.Errorf("got %+v, want validation scores and no test scores", blind.Report)
	}
	if scored := Must(Runner{}.Do(t.Context(), subject, runs))(t)[0]; !scored.New || scored.Test.Loss == 0 {
		t.Errorf("got %+v, want a new run with test scores", scored.Report)
	}
}

func TestTheShippedTrialsScoredNoTestGraphs(t *testing.T) {
	Offline(t)
	plan := Plan{Level: Standard, Runner: Runner{RecordedOnly: true}}
	records := Must(plan.measure(t.Context(), plan.sources(smallDatasets...), trialRows(plan)))(t).records()
	if want := 3 * len(smallDatasets) * (len(trials) - 1); len(records) != want { // none of them has kinds of edge
		t.Errorf("%d runs are recorded, of %d", len(records), want)
	}
	for _, r := range records {
		if r.Test.Loss != 0 {
			t.Fatalf("got the test loss %v for %+v, want none", r.Test.Loss, r.Run)
		}
	}
}
