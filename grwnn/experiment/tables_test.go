package experiment

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/plots"
)

func TestEveryGridIsWholeAndValid(t *testing.T) {
	for name, size := range map[string]int{"grwnn": 16, "rwnn2": 8, "gin": 128, "graphsage": 72, "dgcnn": 48, "diffpool": 6, "ecc": 16} {
		all := model.Grid(grwnn.Settings{Model: name}, nil, false)
		distinct := map[grwnn.Settings]bool{}
		for _, s := range all {
			distinct[Must(s.Resolve(nil))(t)] = true
		}
		if len(distinct) != size {
			t.Errorf("%s has %d settings, want %d", name, len(distinct), size)
		}
	}
}

func TestTable1RefusesToAverageOverMissingFolds(t *testing.T) {
	Offline(t)
	plan := Plan{Level: Standard, Datasets: []string{"mutag", "NCI1"}, Models: []string{"wl", "gr"}, Settings: grwnn.Settings{C: 3}}
	exhibit := Must(Table1(t.Context(), plan))(t)
	rows := exhibit.Summary.Rows
	if !strings.HasSuffix(rows[0][2], "(S10)") || rows[0][3] != notRun || rows[1][2] != "–" || rows[1][3] != "84.8 ± 2.5" || len(exhibit.Folds.Rows) != 20 {
		t.Errorf("%s", exhibit)
	}
	for _, want := range []string{"computed just now", "NCI1 is not in GRWNN_DATA", "Folds of MUTAG"} {
		if !strings.Contains(exhibit.Caption, want) {
			t.Errorf("no %q in %q", want, exhibit.Caption)
		}
	}
	if marked := exhibit.Summary.Markdown(); !strings.Contains(marked, "**84.8 ± 2.5**") || strings.Count(marked, "**") != 4 || strings.Contains(marked, "<ins>") {
		t.Errorf("want two bold cells, 84.8 ± 2.5 among them, and none underlined in\n%s", marked)
	}

	// By its path a dataset is read whatever is recorded, so its own folds' records are found.
	plan.Datasets, plan.Models, plan.RecordedOnly = []string{"../../data/catalog/MUTAG"}, []string{"wl"}, true
	if cell := Must(Table1(t.Context(), plan))(t).Numbers.Rows[0]; cell[3] != "10" {
		t.Fatalf("got the cell %q, want 10 folds", cell)
	}
	records := filepath.Join(os.Getenv("GRWNN_CACHE"), "records")
	subject := Must(Load(t.Context(), "MUTAG", data.ReadOptions{}))(t)
	for _, step := range []struct {
		fold int
		want string
	}{{7, "(S3)"}, {1, "(S1)"}, {0, notRun}} {
		key := Must(subject.setup().Key(t.Context(), step.fold, Must(grwnn.Settings{Model: "wl", C: 3}.Resolve(subject.Dataset))(t)))(t)
		Must(0, os.Remove(filepath.Join(records, key+".json.gz")))(t)
		if cell := Must(Table1(t.Context(), plan))(t).Summary.Rows[0][2]; !strings.HasSuffix(cell, step.want) {
			t.Errorf("without fold %d the cell is %q", step.fold, cell)
		}
	}
}

func TestTable1NeverMarksAReducedCellAsTheBest(t *testing.T) {
	Offline(t)
	for extent, test := range map[string]struct {
		plan   Plan
		marked bool
	}{
		"(S10)":   {Plan{}, true},
		"(S3)":    {Plan{Folds: 3}, false},
		"(S10×2)": {Plan{Settings: grwnn.Settings{Epochs: 2, Batch: 200}}, false},
	} {
		plan := test.plan
		plan.Level, plan.Datasets, plan.Models = Standard, []string{"MUTAG"}, []string{"rwnn2"}
		measured := strings.Split(Must(Table1(t.Context(), plan))(t).Summary.Markdown(), "\n")[2]
		if !strings.Contains(measured, extent) || strings.Contains(measured, "**") != test.marked || strings.Contains(measured, "<ins>") != test.marked {
			t.Errorf("%s: %s", extent, measured)
		}
	}
}

func TestTable1GivesOneFoldNoSpread(t *testing.T) {
	Offline(t)
	for folds, hasSpread := range map[int]bool{1: false, 2: true} {
		plan := Plan{Level: Standard, Folds: folds, Datasets: []string{"MUTAG"}, Models: []string{"wl"}}
		if cell := Must(Table1(t.Context(), plan))(t).Summary.Rows[0][2]; strings.Contains(cell, "±") != hasSpread {
			t.Errorf("with %d folds the cell is %q", folds, cell)
		}
	}
}

func TestAMisspeltNameIsFoundBeforeAnyTraining(t *testing.T) {
	Offline(t)
	runner := Runner{Fresh: true, Progress: func(line string, _ float64) { t.Errorf("it trained: %s", line) }}
	for name, exhibit := range map[string]func(context.Context, Plan) (*plots.Exhibit, error){"table1": Table1, "table5": Table5, "figure1a": Figure1a} {
		for want, plan := range map[string]Plan{
			"the model is sage":   {Datasets: []string{"MUTAG"}, Models: []string{"gin", "sage"}, Runner: runner},
			`"ENZYME" is neither`: {Datasets: []string{"MUTAG", "ENZYME"}, Models: []string{"gin"}, Runner: runner},
		} {
			if _, err := exhibit(t.Context(), plan); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v, want %s", name, err, want)
			}
		}
	}
}

func TestTables2And4OfMUTAG(t *testing.T) {
	Offline(t)
	plan := Plan{Runner: Runner{Fresh: true}}
	want := []string{"MUTAG", "188", "2", "10", "17.93", "28", "10", "19.79", "33", "7", "0"}
	if got := Must(Table2(t.Context(), plan))(t).Summary.Rows; len(got) != 1 || !slices.Equal(got[0], want) {
		t.Errorf("Table 2 has the rows %q, want only %q", got, want)
	}
	plan.Settings.HiddenVertices = 3
	want = []string{"MUTAG", "1/5", "4", "1/8", "2.69", "1/5.4", "1.07"}
	if got := Must(Table4(t.Context(), plan))(t).Summary.Rows[0][:len(want)]; !slices.Equal(got, want) {
		t.Errorf("Table 4's row starts with %q, want %q", got, want)
	}
}

func TestATimingIsKeptForItsMachineAlone(t *testing.T) {
	Offline(t)
	plan := Plan{Models: []string{"grwnn", "grwnn-fixed"}, Settings: tiny}
	for _, when := range []string{"computed just now", "recorded earlier"} {
		exhibit := Must(Table5(t.Context(), plan))(t)
		if rows := exhibit.Summary.Rows; !strings.Contains(exhibit.Caption, when) || !strings.HasSuffix(rows[0][3], "×)") || rows[1][2] != "0.07" || rows[1][3] != "–" {
			t.Errorf("%s", exhibit)
		}
	}
	subject := Must(Load(t.Context(), "MUTAG", data.ReadOptions{}))(t)
	for _, machine := range []string{"", "another"} {
		if _, err := (Runner{RecordedOnly: true, timedOn: machine}).Do(t.Context(), subject, []Run{{0, tiny}}); err == nil {
			t.Errorf("the timing serves as a record for the machine %q", machine)
		}
	}
}
