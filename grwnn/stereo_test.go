package grwnn_test

import (
	"testing"
	"testing/fstest"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// The first release trained this model on SMILES, and gave these probabilities. It learnt from OGB's
// tags, so it tells the two spellings of L-alanine apart, and takes D-alanine for the first of them.
func TestAModelOfOGBsStereochemistryPredictsTheSame(t *testing.T) {
	XLA(t)
	files := fstest.MapFS{"new.smi": {Data: []byte("C[C@H](N)C(=O)O\nN[C@@H](C)C(=O)O\nN[C@H](C)C(=O)O\nF/C=C/Cl\nF/C=C\\Cl\n")}}
	m := Must(grwnn.Load("testdata/format1-stereo.json"))(t)
	for _, options := range []data.ReadOptions{{}, m.Encoding.ReadOptions()} {
		var got []float64
		for _, p := range Must(m.Predict(t.Context(), Must(data.Read(t.Context(), files, options))(t).Graphs...))(t) {
			got = append(got, p.Answers[0].Probabilities[1])
		}
		Near(t, "the probabilities", got, []float64{0.26141784, 0.6550051, 0.26141784, 0.5908165, 0.15161794}, 1e-4)
	}
}
