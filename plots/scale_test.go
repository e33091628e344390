package plots

import (
	"image/color"
	"math"
	"testing"
)

func TestASignedQuantityHasZeroAtWhite(t *testing.T) {
	white := color.NRGBA{0xFF, 0xFF, 0xFF, 0xFF}
	for _, values := range [][]float64{{0.5, 2}, {-2, -0.5}, {-2, 1}, {2, 2}, {2, math.NaN()}} {
		scale := newColourScale([2]float64{}, values, true, false)
		for value, want := range map[float64]color.NRGBA{0: white, 2: Red.rgb(), -2: Blue.rgb()} {
			if got, _ := scale.at(value); got != want {
				t.Errorf("among %v, the colour of %v is %v, want %v", values, value, got, want)
			}
		}
	}
	for _, values := range [][]float64{nil, {0, 0}} {
		if got, _ := newColourScale([2]float64{}, values, true, false).at(0); got != white {
			t.Errorf("among %v, the colour of zero is %v", values, got)
		}
	}
}

func TestALogarithmicScaleSpacesColoursByRatio(t *testing.T) {
	if got := newColourScale([2]float64{}, []float64{1, 1e4}, false, true).fraction(100); math.Abs(got-0.5) > 1e-12 {
		t.Errorf("100 lies at %v between 1 and 10,000", got)
	}
	if got := newColourScale([2]float64{}, []float64{0, 4}, false, true).fraction(1); got != 0.25 {
		t.Errorf("a scale that holds zero must be linear, but 1 lies at %v between 0 and 4", got)
	}
}
