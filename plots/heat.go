package plots

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Heat is a Panel that shows a matrix in colour, row 0 on top. Entries are written out if they fit,
// and a name that is too long loses its middle. If the columns have the rows' names and those are too
// long, as in a confusion matrix, the rows are numbered and the columns show the numbers alone.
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
	// Groups gives the group of each row, and so of each column, of a square matrix. Lines part
	// neighbours of different groups. The groups are named if the rows have no names that can be read.
	Groups []string
}

func (h Heat) build() (*plot.Plot, []legendEntry, error) {
	if h.Values == nil {
		return nil, nil, errors.New("the heat map has no values")
	}
	rows, columns := h.Values.Dims()
	if h.Groups != nil && (len(h.Groups) != rows || rows != columns) {
		return nil, nil, fmt.Errorf("the heat map is %d×%d, but has groups for %d×%[3]d", rows, columns, len(h.Groups))
	}
	if h.Rows != nil && len(h.Rows) != rows || h.Columns != nil && len(h.Columns) != columns {
		return nil, nil, fmt.Errorf("the heat map is %d×%d, but has %d and %d names", rows, columns, len(h.Rows), len(h.Columns))
	}
	return freePlot(h.Title, h.draw), nil, nil
}

// The least sizes, in points, of the type of an entry or a name, and of a cell whose entry is written.
const smallestType, smallestWritten = 5, 11

// tallestName is the fraction of the height that the columns' names may take.
const tallestName = 0.4

func cellStyle(cell vg.Length) text.Style { return textStyle(min(10, 0.62*cell), text.XCenter) }

// arrange returns the space that the names leave, the side of a cell, and the width of the rows' names.
// Cells grow to hold the columns' names. If they cannot, those stand upright.
func (h Heat) arrange(c draw.Canvas) (inner draw.Canvas, cell, left vg.Length, upright bool) {
	rows, columns := h.Values.Dims()
	room := func(present bool, size vg.Length) vg.Length { return map[bool]vg.Length{true: size}[present] }
	fit := func(top, most vg.Length) {
		top = room(h.Columns != nil || h.Groups != nil, top)
		inner = draw.Crop(c, left+room(h.YLabel != "", 14), -room(h.Scale != "", barWidth), room(h.XLabel != "", 14), -top)
		cell = min(inner.Size().X/vg.Length(columns), inner.Size().Y/vg.Length(rows), most)
	}
	widest := func(names []string) (width vg.Length) {
		for _, name := range names {
			width = max(width, cellStyle(cell).Width(name))
		}
		return width
	}
	fit(12, 34) // settles the size of the type
	left = room(h.Rows != nil || h.Groups != nil, min(max(16, widest(h.Rows)+3), 0.6*c.Size().X))
	name := widest(h.Columns)
	fit(12, max(34, name+6))
	upright = widest(h.Columns) > cell
	if upright {
		fit(min(name+3, tallestName*c.Size().Y), 34)
	}
	return inner, cell, left, upright
}

// numberedIfLong numbers the rows and columns if they have the same names, and one would be cut
// above its column.
func (h Heat) numberedIfLong(c draw.Canvas) Heat {
	_, cell, _, upright := h.arrange(c)
	isLong := func(name string) bool { return cellStyle(cell).Width(name)+3 > tallestName*c.Size().Y }
	if !upright || !slices.Equal(h.Rows, h.Columns) || !slices.ContainsFunc(h.Columns, isLong) {
		return h
	}
	names := h.Rows
	h.Rows, h.Columns = nil, nil
	for i, name := range names {
		h.Rows = append(h.Rows, fmt.Sprintf("%s (%d)", name, i+1))
		h.Columns = append(h.Columns, fmt.Sprintf("(%d)", i+1))
	}
	return h
}

// cellGrid is where a heat map's cells lie.
type cellGrid struct {
	vg.Rectangle
	cell vg.Length
}

// centre returns the middle of a cell. Halves lie between two cells.
func (g cellGrid) centre(row, column float64) vg.Point {
	return vg.Point{X: g.Min.X + g.cell*vg.Length(column+0.5), Y: g.Max.Y - g.cell*vg.Length(row+0.5)}
}

func (h Heat) draw(c draw.Canvas) {
	h = h.numberedIfLong(c)
	rows, columns := h.Values.Dims()
	inner, cell, left, upright := h.arrange(c)
	if cell >= smallestWritten {
		h = h.asWritten()
	}
	scale := newColourScale(h.Range, mat.DenseCopyOf(h.Values).RawMatrix().Data, h.Signed, h.Log)
	half := vg.Point{X: cell * vg.Length(columns) / 2, Y: cell * vg.Length(rows) / 2}
	grid := cellGrid{vg.Rectangle{Min: inner.Center().Sub(half), Max: inner.Center().Add(half)}, cell}

	c.DrawImage(grid.Rectangle, h.image(scale))
	c.SetLineStyle(draw.LineStyle{Color: Grey.rgb(), Width: 0.5})
	c.Stroke(grid.Path())
	h.writeEntries(c, grid, scale)
	named := h.Rows != nil && cellStyle(cell).Font.Size >= smallestType
	if named || h.Groups == nil {
		h.writeNames(c, grid, left, upright)
	}
	h.drawGroups(c, grid, !named)
	c.FillText(textStyle(9, text.XCenter), vg.Point{X: inner.Center().X, Y: grid.Min.Y - 8}, h.XLabel)
	drawUpright(c, vg.Point{X: grid.Min.X - left - 9, Y: inner.Center().Y}, h.YLabel)
	if h.Scale != "" {
		scale.drawBar(c, grid.Rectangle, h.Scale)
	}
}

// asWritten rounds the values as entryText does, so that entries which read the same get the same colour.
func (h Heat) asWritten() Heat {
	round := func(_, _ int, value float64) float64 {
		rounded, _ := strconv.ParseFloat(entryText(value), 64) // it reads all that FormatFloat writes
		return rounded
	}
	var values mat.Dense
	values.Apply(round, h.Values)
	h.Values, h.Range = &values, [2]float64{round(0, 0, h.Range[0]), round(0, 0, h.Range[1])}
	return h
}

// image is far smaller than a shape for each cell. Many pixels for each keep its edges sharp, and a
// palette makes it quick to encode.
func (h Heat) image(scale colourScale) image.Image {
	const last = 254 // the shades are 0 to last, with one in the very middle, and then one for NaN
	shades := make(color.Palette, last+2)
	for i := range last + 1 {
		shades[i], _ = scale.shade(float64(i) / last)
	}
	shades[last+1], _ = scale.shade(math.NaN())

	rows, columns := h.Values.Dims()
	zoom := max(1, 360/max(rows, columns))
	picture := image.NewPaletted(image.Rect(0, 0, columns*zoom, rows*zoom), shades)
	for i := range rows {
		var line []uint8
		for j := range columns {
			shade := math.Round(last * min(1, scale.fraction(h.Values.At(i, j))))
			if math.IsNaN(shade) {
				shade = last + 1
			}
			line = append(line, slices.Repeat([]uint8{uint8(shade)}, zoom)...)
		}
		copy(picture.Pix[i*zoom*picture.Stride:], slices.Repeat(line, zoom))
	}
	return picture
}

// writeEntries writes the values in one size of type, which shrinks until the longest fits its cell.
func (h Heat) writeEntries(c draw.Canvas, grid cellGrid, scale colourScale) {
	if grid.cell < smallestWritten {
		return
	}
	_, columns := h.Values.Dims()
	values, style := mat.DenseCopyOf(h.Values).RawMatrix().Data, cellStyle(grid.cell)
	for _, value := range values {
		fitting := style.Font.Size * (grid.cell - 2) / style.Width(entryText(value))
		style.Font.Size = min(style.Font.Size, max(fitting, smallestType))
	}
	for at, value := range values {
		if style.Width(entryText(value)) < grid.cell && (value != 0 || grid.cell > 20) {
			_, style.Color = scale.at(value)
			c.FillText(style, grid.centre(float64(at/columns), float64(at%columns)).Add(vg.Point{Y: 1}), entryText(value))
		}
	}
}

// entryText writes a count in full, and anything else with three digits.
func entryText(value float64) string {
	if (value == math.Trunc(value) || math.Abs(value) >= 999.5) && math.Abs(value) < 1e7 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func (h Heat) writeNames(c draw.Canvas, grid cellGrid, left vg.Length, upright bool) {
	style := cellStyle(grid.cell)
	for j, name := range h.Columns {
		above, gap := style, vg.Length(7)
		if upright {
			above.Rotation, above.XAlign, gap = math.Pi/2, text.XLeft, 3
			name = shorten(name, style, c.Max.Y-grid.Max.Y-gap)
		}
		c.FillText(above, vg.Point{X: grid.centre(0, float64(j)).X, Y: grid.Max.Y + gap}, name)
	}
	style.XAlign = text.XRight
	for i, name := range h.Rows {
		c.FillText(style, vg.Point{X: grid.Min.X - 3, Y: grid.centre(float64(i), 0).Y + 1}, shorten(name, style, left-3))
	}
}

// shorten cuts letters from the middle of a name until it fits. Long names often differ only at one end.
func shorten(name string, style text.Style, width vg.Length) string {
	letters := []rune(name)
	for kept := min(len(letters)-1, 200); kept > 0 && style.Width(name) > width+0.5; kept-- {
		name = string(letters[:(kept+1)/2]) + "…" + string(letters[len(letters)-kept/2:])
	}
	return name
}

// drawGroups draws a line after each group but the last, and may name each above and beside the grid.
func (h Heat) drawGroups(c draw.Canvas, grid cellGrid, named bool) {
	line, style := draw.LineStyle{Color: color.Black, Width: 0.6}, textStyle(7.5, text.XCenter)
	first := 0
	for i, group := range h.Groups {
		isLast := i == len(h.Groups)-1
		if !isLast && h.Groups[i+1] == group {
			continue
		}
		if !isLast {
			corner := grid.centre(float64(i)+0.5, float64(i)+0.5)
			c.StrokeLine2(line, corner.X, grid.Min.Y, corner.X, grid.Max.Y)
			c.StrokeLine2(line, grid.Min.X, corner.Y, grid.Max.X, corner.Y)
		}
		if named {
			middle := grid.centre(float64(first+i)/2, float64(first+i)/2)
			name := shorten(group, style, grid.cell*vg.Length(i+1-first))
			c.FillText(style, vg.Point{X: middle.X, Y: grid.Max.Y + 7}, name)
			beside := style
			if style.Width(name) > 12 {
				beside.Rotation = math.Pi / 2
			}
			c.FillText(beside, vg.Point{X: grid.Min.X - 8, Y: middle.Y}, name)
		}
		first = i + 1
	}
}
