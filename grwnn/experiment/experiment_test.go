package experiment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/sweep"
	"github.com/grwnn/grwnn/internal/sweep/store"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var tiny = grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 2, Batch: 200}

func mutag(t *testing.T) *Subject {
	Offline(t)
	d := catalog.MUTAG()
	return Must(NewSubject(d, Must(data.StratifiedFolds(d, 10, 0))(t)))(t)
}

func TestKeys(t *testing.T) {
	enzymes := Must(Recorded("ENZYMES"))(t)
	key := func(s *Subject, fold int, settings grwnn.Settings) string {
		return Must(s.setup().Key(t.Context(), fold, Must(settings.Resolve(s.dataset()))(t)))(t)
	}
	plain := key(enzymes, 0, grwnn.Settings{})
	if plain != key(enzymes, 0, grwnn.Settings{Lambda: 0.05, HiddenGraphs: 64, Model: "grwnn", Epochs: 300}) {
		t.Error("writing a default out changes the key")
	}
	otherFolds := *enzymes
	otherFolds.id.FoldsDigest = "other"
	keys := []string{plain, key(enzymes, 1, grwnn.Settings{}), key(&otherFolds, 0, grwnn.Settings{}), key(Must(Recorded("NCI1"))(t), 0, grwnn.Settings{})}
	for _, s := range []grwnn.Settings{{Seed: 1}, {Seed: 1<<63 + 1}, {Seed: 1 << 63}, {Lambda: 0.1}, {Model: "grwnn-fixed"}, {BackwardSolve: true}, {Epochs: 299}} {
		keys = append(keys, key(enzymes, 0, s))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(keys)))) != len(keys) {
		t.Error("different runs share a key:", keys)
	}
}

func TestAnInterruptedSweepKeepsFinishedRuns(t *testing.T) {
	subject, runs := mutag(t), repeated(tiny, 10, 20)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Runner{Progress: func(line string, _ float64) {
		if strings.Contains(line, " 2 of 200 runs") {
			cancel()
		}
	}}.Do(ctx, subject, runs)
	kept := len(Must(os.ReadDir(filepath.Join(os.Getenv("GRWNN_CACHE"), "records")))(t))
	if !errors.Is(err, context.Canceled) || kept < 2 || kept == len(runs) {
		t.Fatalf("got the error %v with %d of %d runs kept, want a cancelled sweep that kept some", err, kept, len(runs))
	}
	if _, err := (Runner{RecordedOnly: true}).Do(t.Context(), subject, runs); !errors.Is(err, ErrNotRecorded) {
		t.Errorf("got the error %v, want %v", err, ErrNotRecorded)
	}
	if old := slices.DeleteFunc(Must(Runner{}.Do(t.Context(), subject, runs))(t), func(r Record) bool { return r.New }); len(old) != kept {
		t.Errorf("%d runs were kept, but %d were used", kept, len(old))
	}
	if !Must(Runner{Fresh: true}.Do(t.Context(), subject, runs[:1]))(t)[0].New {
		t.Error("Fresh used a record")
	}
}

func TestTheProgressOfAResumedRunIsOfWhatIsLeft(t *testing.T) {
	subject, settings := mutag(t), tiny
	settings.Epochs = 6
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var fractions []float64
	runner := Runner{Progress: func(_ string, done float64) {
		switch fractions = append(fractions, done); len(fractions) {
		case 1:
			time.Sleep(5 * time.Second) // the second epoch then leaves a checkpoint
		case 2:
			cancel()
		}
	}}
	if _, err := runner.Do(ctx, subject, []Run{{0, settings}}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got the error %v, want %v", err, context.Canceled)
	}
	Must(runner.Do(t.Context(), subject, []Run{{0, settings}}))(t)
	if got, want := fmt.Sprintf("%.2f", fractions), "[0.17 0.33 0.25 0.50 0.75 1.00 1.00]"; got != want {
		t.Errorf("the progress was %s, want %s", got, want)
	}
}

func TestADamagedRecordIsTrainedAgain(t *testing.T) {
	subject, runs := mutag(t), repeated(tiny, 1, 1)
	first := Must(Runner{}.Do(t.Context(), subject, runs))(t)[0]
	file := Must(filepath.Glob(filepath.Join(os.Getenv("GRWNN_CACHE"), "records", "*")))(t)[0]
	Must(0, os.Truncate(file, 100))(t)
	if again := Must(Runner{}.Do(t.Context(), subject, runs))(t)[0]; !again.New || again.Test.Loss != first.Test.Loss {
		t.Errorf("got %+v, want %+v anew", again.Test, first.Test)
	}
	Must(Runner{RecordedOnly: true}.Do(t.Context(), subject, runs))(t)
}

func TestARecordOfAnRWNNWithALambdaAndASolverOpens(t *testing.T) {
	Offline(t)
	want := Must(grwnn.Settings{Model: "rwnn2"}.Resolve(nil))(t)
	written := want
	written.Lambda, written.Solver, written.Tolerance, written.MaxIterations, written.BackwardSolve = 1.0/7, "anderson", 0.01, 7, true
	other, own := store.Store{Dir: t.TempDir()}, Must(store.Open())(t)
	Must(0, other.Put("key", Record{Run: Run{Settings: written}}))(t)
	if added, _, err := own.Merge(other.Dir); added != 1 || err != nil {
		t.Fatalf("merging added %d records with the error %v, want 1 and none", added, err)
	}
	known := &lookup{subject: Must(Recorded("MUTAG"))(t), store: own}
	if !Must(known.Find(sweep.Run{Key: "key", Settings: want}))(t) {
		t.Fatal("the record is not found")
	}
	if got := known.recordsOf([]Job{{Key: "key"}})[0].Settings; got != want {
		t.Errorf("got the settings %+v, want %+v", got, want)
	}
}

func TestACacheThatCannotBeWrittenStillGivesTheResult(t *testing.T) {
	subject, plan := mutag(t), Plan{Level: Quick, Folds: 1, Settings: tiny}
	for _, folder := range []string{"records", "attempts", "checkpoints"} {
		Must(0, os.WriteFile(filepath.Join(os.Getenv("GRWNN_CACHE"), folder), nil, 0o644))(t)
	}
	if score := Must(CrossValidate(t.Context(), subject, plan))(t); score.Mean == 0 || score.PublishedMean != 0 {
		t.Errorf("on folds that are not the published ones, got %v beside the published %v", score.Mean, score.PublishedMean)
	}
	jobs := Must(Jobs(plan, func(p Plan) error {
		_, err := CrossValidate(t.Context(), subject, p)
		return err
	}))(t)
	if (Runner{}).Compute(t.Context(), jobs) == nil {
		t.Error("a job whose record is lost counts as done")
	}
}

func TestTheProtocolChoosesOnValidationAlone(t *testing.T) {
	record := func(validation, loss, test float64) Record {
		return Record{Report: grwnn.Report{Test: grwnn.Metrics{Accuracy: test}}, Validation: grwnn.Metrics{Accuracy: validation, Loss: loss}}
	}
	if best := bestOnValidation([]Record{record(0.5, 0.1, 1), record(0.8, 0.6, 0.9), record(0.8, 0.5, 0.1)}); best.Test.Accuracy != 0.1 {
		t.Errorf("got %+v, want the best accuracy with the lowest loss", best.Validation)
	}
	if all := model.Grid(grwnn.Settings{}, nil, true); len(all) != 16 || all[15] != (grwnn.Settings{HiddenGraphs: 64, HiddenVertices: 10, Width: 16, Dropout: 0.1}) {
		t.Errorf("got the grid %+v, want 16 settings that end with the largest", all)
	}
	settings := tiny
	settings.Width, settings.Dropout = 32, 0.1
	score := Must(CrossValidate(t.Context(), mutag(t), Plan{Level: Paper, Folds: 2, Settings: settings}))(t)
	if len(score.Records) != 6 || len(score.Folds) != 2 || score.Records[5].Fold != 1 || score.Records[5].Settings.Seed != 3 {
		t.Errorf("got %+v, want three seeds on each of two folds", score)
	}
	spread := scoreOf([]Record{record(0, 0, 0.1), record(0, 0, 0.3), record(0, 0, 0.6), record(0, 0, 0.6)}, 2)
	Near(t, "mean and population deviation", []float64{spread.Mean, spread.Std}, []float64{0.4, 0.2}, 1e-12)
}

func TestExhibitsRunOnMUTAGWhereENZYMESIsNotToBeHad(t *testing.T) {
	Offline(t)
	subject := Must(LoadOrMUTAG(t.Context(), "ENZYMES"))(t)
	plan := Plan{Settings: tiny, Lambdas: []float64{0.2, 0.02}, Counts: []int{4}, Sizes: []int{3}}
	for _, when := range []string{"computed just now", "recorded earlier"} {
		first, second := Must(Figure1b(t.Context(), subject, plan))(t), Must(Figure2(t.Context(), subject, plan))(t)
		for _, want := range []string{"Level quick", when, "xla:", "MUTAG stands in", "not published"} {
			if !strings.Contains(first.Caption, want) || !strings.Contains(second.Caption, want) {
				t.Errorf("no %q in %q or %q", want, first.Caption, second.Caption)
			}
		}
		if len(first.Numbers.Rows) != 4 || first.Summary.Rows[0][2] != "–" || second.Summary.Rows[1][2] != "1/5" || second.Summary.Rows[1][6] != "–" {
			t.Errorf("%s\n%s", first, second)
		}
	}
}
