package data_test

import (
	"math/rand/v2"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheLargestRadiusIsThatOfSomeGraphAndNoneIsLarger(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	for trial := range 100 {
		var graphs []*data.Graph
		want := 0.0
		for range 12 {
			g := RandomGraph(random, 1+random.IntN(12), 0.4*random.Float64(), trial%2 == 0, trial%3 == 0)
			graphs, want = append(graphs, g), max(want, g.SpectralRadius())
		}
		Near(t, "the largest radius", []float64{data.LargestRadius(graphs)}, []float64{want}, 1e-10)
	}
}
