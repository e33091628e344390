package train

import (
	"testing"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheAverageIsOfTheSecondHalfOfTheEpochs(t *testing.T) {
	training, p := Training{Epochs: 6, Average: true}, Progress{}
	var got []float64
	for _, weight := range []float32{100, 200, 300, 1, 2, 6} {
		p.Weights = []float32{weight}
		training.average(&p)
		got = append(got, float64(p.candidate()[0]))
		p.Done++
	}
	Near(t, "the epochs' weights", got, []float64{100, 200, 300, 1, 1.5, 3}, 0)
}

func TestWeightDecayIsApartFromAdamsDirection(t *testing.T) {
	got := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
		next, _ := Optimiser{Decay: 0.5}.step(in[:stateTotals], in[3], in[4])
		return next[:1]
	}, []float64{4, -2}, [][]float64{{0, 0}, {0, 0}}, 0.0, []float64{30, 30}, 0.1)
	Near(t, "weights", got[0], []float64{3.7, -2}, 1e-8) // w − 0.1·(1 + w/2), since Adam's first direction is the sign
}
