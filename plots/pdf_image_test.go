package plots

import (
	"bytes"
	"image/color"
	"image/png"
	"os/exec"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestAHeatMapHasItsFirstRowOnTopInEveryFormat(t *testing.T) {
	for _, format := range []string{"png", "pdf"} {
		t.Run(format, func(t *testing.T) {
			figure := Figure{Panels: []Panel{Heat{Values: mat.NewDense(2, 1, []float64{1, 0})}}, Width: 100, Height: 100}
			encoded, err := figure.Encode(format)
			if err == nil && format == "pdf" {
				if _, missing := exec.LookPath("pdftoppm"); missing != nil {
					t.Skip(missing)
				}
				render := exec.CommandContext(t.Context(), "pdftoppm", "-png", "-")
				render.Stdin = bytes.NewReader(encoded)
				encoded, err = render.Output()
			}
			if err != nil {
				t.Fatal(err)
			}
			picture, err := png.Decode(bytes.NewReader(encoded))
			if err != nil {
				t.Fatal(err)
			}
			side := picture.Bounds().Dx()
			red := func(percent int) uint8 { // beside the entries
				return color.NRGBAModel.Convert(picture.At(side*40/100, side*percent/100)).(color.NRGBA).R
			}
			if top, bottom := red(30), red(70); top > 20 || bottom < 235 {
				t.Errorf("blue has no red and white has 255, but the top has %d and the bottom %d", top, bottom)
			}
		})
	}
}
