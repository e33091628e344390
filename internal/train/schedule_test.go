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
