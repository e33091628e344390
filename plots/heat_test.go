package plots

import (
	"slices"
	"strings"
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

func writtenBy(h Heat, canvas draw.Canvas) (texts []*recorder.FillString) {
	record := &recorder.Canvas{}
	canvas.Canvas = record
	h.draw(canvas)
	for _, action := range record.Actions {
		if written, ok := action.(*recorder.FillString); ok && written.String != "" {
			texts = append(texts, written)
		}
	}
	return texts
}

func TestLongNamesStayInsideAHeatMapAndApart(t *testing.T) {
	long := strings.Repeat("inhibitor of the receptor ", 5)
	names := []string{long + "A", long + "B", long + "C"}
	h, canvas := Heat{Values: mat.NewDense(3, 3, nil), Rows: names, Columns: []string{long + "X", long + "Y", long + "Z"}}, draw.NewCanvas(&recorder.Canvas{}, 380, 200)
	inner, cell, left, _ := h.arrange(canvas)
	var ends string
	for _, written := range writtenBy(h, canvas) {
		if strings.HasPrefix(written.String, "inhib") {
			room := canvas.Max.Y - (inner.Center().Y + 1.5*cell) // the columns' names come first
			if len(ends) >= len(names) {
				room = left
			}
			if width := cellStyle(cell).Width(written.String); width > room {
				t.Errorf("%q takes %v of %v points", written.String, width, room)
			}
			ends += written.String[len(written.String)-1:]
		}
	}
	if ends != "XYZABC" {
		t.Errorf("the names end in %q", ends)
	}

	h.Columns = names
	written := writtenBy(h, canvas)[9:] // after the entries
	if column, row := written[1].String, written[4].String; column != "(2)" || !strings.HasSuffix(row, " B (2)") {
		t.Errorf("the second class is %q above its column and %q beside its row", column, row)
	}
}

func TestGroupsAreNamedWhereRowsCannotBe(t *testing.T) {
	for size, want := range map[int]string{4: "row", 100: "first"} {
		rows := slices.Repeat([]string{"row"}, size)
		groups := append(slices.Repeat([]string{"first"}, size/2), slices.Repeat([]string{"second"}, size/2)...)
		var got []string
		for _, written := range writtenBy(Heat{Values: mat.NewDense(size, size, nil), Rows: rows, Groups: groups}, draw.NewCanvas(&recorder.Canvas{}, 200, 200)) {
			if written.String == "row" || written.String == "first" {
				got = append(got, written.String)
			}
		}
		if got = slices.Compact(got); !slices.Equal(got, []string{want}) {
			t.Errorf("%d rows are named by %q, want %q", size, got, want)
		}
	}
}

func TestEntriesThatReadTheSameHaveOneColour(t *testing.T) {
	for _, given := range [][2]float64{{}, {0.7 - 1e-7, 0.7 + 1e-7}} {
		h, record := Heat{Values: mat.NewDense(1, 4, []float64{0.7, 0.7 + 1e-7, 0.7 - 1e-7, 0.7}), Range: given}, &recorder.Canvas{}
		h.draw(draw.NewCanvas(record, 400, 300))
		picture := record.Actions[0].(*recorder.DrawImage).Image
		for x := range picture.Bounds().Dx() {
			if got, want := picture.At(x, 0), picture.At(0, 0); got != want {
				t.Fatalf("with the range %v, pixel %d is %v, want %v", given, x, got, want)
			}
		}
	}
}
