package metric

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/integrate"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestScoresAgreeWithOGBAndScikitLearn(t *testing.T) {
	var reference struct {
		Rankings []struct {
			Scores        []float64
			Positive      []bool
			ROCAUC, PRAUC float64
		}
		Names []struct {
			Predicted, Wanted []string
			F1                float64
		}
	}
	if Must(0, json.Unmarshal(Must(os.ReadFile("testdata/reference.json"))(t), &reference))(t); len(reference.Rankings)*len(reference.Names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, c := range reference.Rankings {
		curve := Must(NewCurve(c.Scores, c.Positive))(t)
		var x, y []float64
		for _, p := range curve.ROC() {
			x, y = append(x, p[0]), append(y, p[1])
		}
		Near(t, "areas", []float64{curve.ROCAUC(), integrate.Trapezoidal(x, y), curve.PRAUC()}, []float64{c.ROCAUC, c.ROCAUC, c.PRAUC}, 1e-12)
	}
	for _, c := range reference.Names {
		Near(t, "F1", []float64{F1(c.Predicted, c.Wanted)}, []float64{c.F1}, 1e-12)
	}
}

func TestOneClassOrNaNIsAnError(t *testing.T) {
	for _, positive := range [][]bool{{true, true}, {false, false}} {
		if _, err := NewCurve([]float64{1, 2}, positive); err == nil {
			t.Error(positive, "has a curve")
		}
	}
	if _, err := NewCurve([]float64{1, math.NaN()}, []bool{true, false}); err == nil {
		t.Error("NaN has a rank")
	}
}
