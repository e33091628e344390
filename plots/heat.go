package plots

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Heat is a Panel that shows a matrix in colour, row 0 on top. Entries are written out if they fit.
type Heat struct {
	Title  string
	Values mat.Matrix
	// Rows and Columns name each row and column. XLabel and YLabel name the axes.
	Rows, Columns  []string
	XLabel, YLabel string
	// Range is that of the colours, and zero means that of the values. Scale labels a colour bar.
	Range [2]float64
	Scale string
	// Signed puts zero at white, positive values in red and negative ones in blue. Set it for any
	// quantity that can be negative: otherwise the colours run so only if some value is.
	Signed bool
	// Log spaces the colours by ratio, if all values are positive.
	Log bool
}

func (h Heat) build() (*plot.Plot, []legendEntry, error) {
	if h.Values == nil {
		return nil, nil, errors.New("the heat map has no values")
	}
	if rows, columns := h.Values.Dims(); h.Rows != nil && len(h.Rows) != rows || h.Columns != nil && len(h.Columns) != columns {
		return nil, nil, fmt.Errorf("the heat map is %d×%d, but has %d and %d names", rows, columns, len(h.Rows), len(h.Columns))
	}
	return freePlot(h.Title, h.draw), nil, nil
}

func cellStyle(cell vg.Length) text.Style { return textStyle(min(10, 0.62*cell), text.XCenter) }

// arrange returns the space that the names leave, the side of a cell, and the width of the rows' names.
// Cells grow to hold the columns' names. If they cannot, those stand upright.
func (h Heat) arrange(c draw.Canvas) (inner draw.Canvas, cell, left vg.Length, upright bool) {
	rows, columns := h.Values.Dims()
	room := func(present bool, size vg.Length) vg.Length { return map[bool]vg.Length{true: size}[present] }
	fit := func(top, most vg.Length) {
		inner = draw.Crop(c, left+room(h.YLabel != "", 14), -room(h.Scale != "", barWidth), room(h.XLabel != "", 14), -room(h.Columns != nil, top))
		cell = min(inner.Size().X/vg.Length(columns), inner.Size().Y/vg.Length(rows), most)
	}
	widest := func(names []string) (width vg.Length) {
		for _, name := range names {
			width = max(width, cellStyle(cell).Width(name))
		}
		return width
	}
	fit(12, 34) // settles the size of the type
	left = room(h.Rows != nil, min(max(16, widest(h.Rows)+3), c.Size().X/2))
	name := widest(h.Columns)
	if fit(12, max(34, name+6)); widest(h.Columns) > cell {
		upright = true
		fit(min(name+3, c.Size().Y/2), 34)
	}
	return inner, cell, left, upright
}

func (h Heat) draw(c draw.Canvas) {
	rows, columns := h.Values.Dims()
	scale := newColourScale(h.Range, mat.DenseCopyOf(h.Values).RawMatrix().Data, h.Signed, h.Log)
	inner, cell, left, upright := h.arrange(c)
	half := vg.Point{X: cell * vg.Length(columns) / 2, Y: cell * vg.Length(rows) / 2}
	box := vg.Rectangle{Min: inner.Center().Sub(half), Max: inner.Center().Add(half)}
	centre := func(i, j int) vg.Point {
		return vg.Point{X: box.Min.X + cell*(vg.Length(j)+0.5), Y: box.Max.Y - cell*(vg.Length(i)+0.5)}
	}

	// One image is far smaller than a shape for each cell. Many pixels for each keep its edges sharp.
	zoom := max(1, 360/max(rows, columns))
	picture := image.NewNRGBA(image.Rect(0, 0, columns*zoom, rows*zoom))
	for at := range rows * columns {
		fill, _ := scale.at(h.Values.At(at/columns, at%columns))
		for pixel := range zoom * zoom {
			picture.Set(at%columns*zoom+pixel%zoom, at/columns*zoom+pixel/zoom, fill)
		}
	}
	c.DrawImage(box, picture)
	c.SetLineStyle(draw.LineStyle{Color: Grey.rgb(), Width: 0.5})
	c.Stroke(box.Path())

	style := cellStyle(cell)
	for at := 0; cell >= 11 && at < rows*columns; at++ {
		value := h.Values.At(at/columns, at%columns)
		entry := strconv.FormatFloat(value, 'g', 3, 64)
		if value == math.Trunc(value) && math.Abs(value) < 1e7 {
			entry = strconv.FormatFloat(value, 'f', 0, 64)
		}
		if style.Width(entry) < cell && (value != 0 || cell > 20) {
			_, style.Color = scale.at(value)
			c.FillText(style, centre(at/columns, at%columns).Add(vg.Point{Y: 1}), entry)
		}
	}
	style.Color = color.Black
	above, gap := style, vg.Length(7)
	if upright {
		above.Rotation, above.XAlign, gap = math.Pi/2, text.XLeft, 3
	}
	for j, name := range h.Columns {
		c.FillText(above, vg.Point{X: centre(0, j).X, Y: box.Max.Y + gap}, name)
	}
	style.XAlign = text.XRight
	for i, name := range h.Rows {
		c.FillText(style, vg.Point{X: box.Min.X - 3, Y: centre(i, 0).Y + 1}, name)
	}
	c.FillText(textStyle(9, text.XCenter), vg.Point{X: inner.Center().X, Y: box.Min.Y - 8}, h.XLabel)
	drawUpright(c, vg.Point{X: box.Min.X - left - 9, Y: inner.Center().Y}, h.YLabel)
	if h.Scale != "" {
		scale.drawBar(c, box, h.Scale)
	}
}
