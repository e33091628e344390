package mine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/notebooks/course/probe"
)

// activation stands for a line of the forward function that its author edits.
var activation = Tanh

// Mine passes messages once, and then counts walks.
type Mine nn.Shape

func (m Mine) Params() []nn.Param {
	return slices.Concat(nn.LinearParams("message", m.Features, m.Width), nn.WalksParams("walks", m.Width, m.HiddenGraphs, m.HiddenVertices),
		nn.BatchNormParams("norm", m.HiddenGraphs), nn.LinearParams("output", m.HiddenGraphs, m.Outputs))
}

func (m Mine) Forward(b nn.Batch) nn.Output {
	h := activation(b.Linear("message", Add(b.Features(), b.SumNeighbours(b.Features()))))
	k := b.KernelByGraph(b.Normalise(b.Walks("walks", h)))
	return nn.Output{Logits: b.Linear("output", b.BatchNorm("norm", Log1p(k), b.GraphMask())), Embedding: k}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMine(t *testing.T) {
	ctx := t.Context()
	must(0, grwnn.Register(grwnn.Family{
		Name: "mine", Revision: 1, Defaults: grwnn.Settings{HiddenGraphs: 8, Lambda: 0.8},
		Build: func(shape nn.Shape) nn.Architecture { return Mine(shape) },
	}))
	mutag := must(experiment.Load(ctx, "MUTAG", data.ReadOptions{}))
	plan := experiment.Plan{Level: experiment.Standard, Folds: 3, Settings: grwnn.Settings{Model: "mine", Epochs: 40}}
	trained := func() (count int) {
		for _, record := range must(experiment.CrossValidate(ctx, mutag, plan)).Records {
			if accuracy := record.Epochs.Last().Accuracy; accuracy < 0.75 { // the commoner class has 0.665
				t.Errorf("fold %d ends with a training accuracy of %v", record.Fold, accuracy)
			}
			if record.New {
				count++
			}
		}
		return count
	}
	if first, second := trained(), trained(); first != 3 || second != 0 {
		t.Errorf("%d folds were trained, and then %d again", first, second)
	}

	table := plan
	table.Datasets, table.Models, table.Settings.Model = []string{"MUTAG"}, []string{"mine"}, ""
	row := must(experiment.Table1(ctx, table)).Summary.Rows[0]
	mean := fmt.Sprintf("%.1f ±", 100*must(experiment.CrossValidate(ctx, mutag, plan)).Mean)
	if row[0] != "mine" || !strings.Contains(fmt.Sprint(row), mean) {
		t.Errorf("Table 1 has the row %q, and the cross-validation %s", row, mean)
	}

	model, name := must(grwnn.Fit(ctx, mutag.Dataset, mutag.Folds.All[0], plan.Settings, nil)), filepath.Join(t.TempDir(), "mine.json")
	must(0, model.Save(name))
	before, after := must(model.Predict(ctx, mutag.Dataset.Graphs...)), must(must(grwnn.Load(name)).Predict(ctx, mutag.Dataset.Graphs...))
	for i := range before {
		if len(after[i].Embedding) != 8 || !slices.Equal(before[i].Answers[0].Probabilities, after[i].Answers[0].Probabilities) {
			t.Fatalf("graph %d had %+v, and has %+v after loading", i, before[i], after[i])
		}
	}

	activation = Sin
	if count := trained(); count != 3 {
		t.Errorf("after a change to the forward function, %d of 3 folds were answered from old records", 3-count)
	}
}

// This only logs, since the answer depends on the release of go-xla.
func TestWhetherXLACanBeInspected(t *testing.T) {
	program := must(probe.Compile(t.Context(), func(in []*Node) []*Node { return []*Node{Neg(in[0])} }, 1.0))
	_, err := program.StableHLO()
	t.Logf("on %s, inspecting works: %v", program.Backend[:3], err == nil)
}
