package plots

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

func TestAHeatMapMakesRoomForItsNames(t *testing.T) {
	for classes, wantUpright := range map[int]bool{2: false, 8: true} {
		names := slices.Repeat([]string{"not mutagenic"}, classes)
		counts := mat.NewDense(classes, classes, nil)
		counts.Set(0, 0, 3983)
		h, record := Heat{Values: counts, Rows: names, Columns: names, YLabel: "true class"}, &recorder.Canvas{}
		canvas := draw.NewCanvas(record, 400, 300)
		inner, cell, left, upright := h.arrange(canvas)
		width := cellStyle(cell).Width(names[0])
		if upright != wantUpright || left < width || !upright && cell < width || upright && canvas.Max.Y-inner.Max.Y < width {
			t.Errorf("%d names of %v points: cells of %v, %v on the left, upright %v", classes, width, cell, left, upright)
		}
		h.draw(canvas)
		if !slices.ContainsFunc(record.Actions, func(a recorder.Action) bool {
			written, ok := a.(*recorder.FillString)
			return ok && written.String == "3983"
		}) {
			t.Errorf("%d classes: the count is not written out", classes)
		}
	}
}
