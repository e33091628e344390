package grwnn_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// The first release trained these small models on MUTAG and saved them. Its predictions.json has, for each
// model and each of the first three graphs, the probabilities and the first value of the embedding.
// DiffPool is left out, because its smallest file takes a megabyte.
func TestModelsOfTheFirstReleasePredictTheSame(t *testing.T) {
	XLA(t)
	const folder = "testdata/format1"
	var released map[string][][]float64
	Must(0, json.Unmarshal(Must(os.ReadFile(filepath.Join(folder, "predictions.json")))(t), &released))(t)
	if len(released) != 14 {
		t.Fatalf("there are %d models", len(released))
	}
	for name, want := range released {
		m := Must(grwnn.Load(filepath.Join(folder, name+".json")))(t)
		again := filepath.Join(t.TempDir(), "again.json")
		Must(0, m.Save(again))(t)
		for how, m := range map[string]*grwnn.Model{" as released": m, " saved again": Must(grwnn.Load(again))(t)} {
			for i, p := range Must(m.Predict(t.Context(), mutag.Graphs[:len(want)]...))(t) {
				Near(t, name+how, append(p.Answers[0].Probabilities, p.Embedding[0]), want[i], 1e-4)
			}
		}
	}
}
