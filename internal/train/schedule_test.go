package train

import (
	"testing"

	"github.com/grwnn/grwnn/grwnn/history"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheAverageIsOfTheSecondHalfOfTheEpochs(t *testing.T) {
	schedule, p := Schedule{Epochs: 6, Average: true}, Progress{}
	var got []float64
	for _, weight := range []float32{100, 200, 300, 1, 2, 6} {
		p.Weights = []float32{weight}
		schedule.average(&p)
		got = append(got, float64(p.Candidate()[0]))
		p.Epochs = append(p.Epochs, history.Epoch{})
	}
	Near(t, "the epochs' weights", got, []float64{100, 200, 300, 1, 1.5, 3}, 0)
}

func TestAnEarlyChoiceIsOfAMovingAverage(t *testing.T) {
	schedule, p := Schedule{Epochs: 100, Anneal: true, ChooseEarly: true}, Progress{}
	var got []float64
	for _, weight := range []float32{2, 4, 3, 3, 3, 3, 3, 3, 3, 3, 13, 14} {
		p.Weights = []float32{weight}
		schedule.average(&p)
		p.Epochs = append(p.Epochs, history.Epoch{})
		got = append(got, float64(p.Candidate()[0]))
	}
	Near(t, "the plain mean of the first ten epochs", got[:10], []float64{2, 3, 3, 3, 3, 3, 3, 3, 3, 3}, 1e-6)
	Near(t, "a tenth of the way to each later epoch", got[10:], []float64{4, 5}, 1e-6)
}
