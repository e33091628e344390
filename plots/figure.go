// Package plots draws figures and tables from plain values, with gonum/plot and one theme.
//
// Figures have a white ground of their own, so they read the same on light and dark pages.
package plots

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Panel is one picture in a Figure.
type Panel interface {
	// build returns the picture and its entries in the figure's legend.
	build() (*plot.Plot, []legendEntry, error)
}

type legendEntry struct {
	name  string
	marks []plot.Thumbnailer
}

// Figure is a grid of panels above one legend.
type Figure struct {
	Panels []Panel
	// Columns is the number of panels in a row. Zero means all.
	Columns int
	// Width and Height are in points, without the caption. Zero means a size that suits a page.
	Width, Height float64
	// Caption is set below the legend, so that a saved picture still says what it shows.
	Caption string
}

// Row returns a figure of panels side by side.
func Row(panels ...Panel) Figure { return Figure{Panels: panels} }

const (
	margin     = 8
	legendLine = 15
	legendRoom = 50
)

func (f Figure) grid() (rows, columns int) {
	columns = cmp.Or(max(0, f.Columns), len(f.Panels), 1)
	return (len(f.Panels) + columns - 1) / columns, columns
}

// Size returns the width and height in points.
func (f Figure) Size() (width, height float64) {
	width, height = f.uncaptionedSize()
	return width, height + captionLine*float64(len(f.captionLines(width)))
}

func (f Figure) uncaptionedSize() (width, height float64) {
	rows, columns := f.grid()
	return cmp.Or(f.Width, min(580, 400*float64(columns))), cmp.Or(f.Height, legendRoom+185*float64(rows))
}

// Stacked returns the figure in one narrow column, as it reads best on a phone.
func (f Figure) Stacked() Figure {
	rows, _ := f.grid()
	_, height := f.uncaptionedSize()
	panelHeight := (height - legendRoom) / float64(max(1, rows))
	f.Columns, f.Width, f.Height = 1, 300, 1.5*legendRoom+panelHeight*float64(len(f.Panels))
	return f
}

// Encode returns the figure in a format: "svg", "png" or "pdf".
func (f Figure) Encode(format string) ([]byte, error) {
	width, height := f.Size()
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	}
	switch w, h := vg.Length(width), vg.Length(height); format {
	case "svg":
		canvas = vgsvg.New(w, h)
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(192))}
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(w, h)}
	default:
		return nil, fmt.Errorf("the format is %q, but must be svg, png or pdf", format)
	}
	if err := f.draw(draw.New(canvas)); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if _, err := canvas.WriteTo(&encoded); err != nil || format != "svg" {
		return encoded.Bytes(), err
	}
	// Arial and Helvetica have the same widths, for readers who lack the font.
	return bytes.ReplaceAll(encoded.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif")), nil
}

// Save writes the figure in the format that the name's extension gives.
func (f Figure) Save(name string) error {
	encoded, err := f.Encode(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	if err != nil {
		return err
	}
	return os.WriteFile(name, encoded, 0o644)
}

// Alt describes the figure by its titles and axes, for readers who cannot see it.
func (f Figure) Alt() string {
	var parts []string
	for _, panel := range f.Panels {
		if p, _, err := panel.build(); err == nil {
			part := p.Title.Text
			if p.Y.Label.Text != "" {
				part = strings.TrimPrefix(part+": ", ": ") + p.Y.Label.Text + " against " + p.X.Label.Text
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "; ")
}

func (f Figure) draw(c draw.Canvas) error {
	if len(f.Panels) == 0 {
		return errors.New("the figure has no panels")
	}
	rows, columns := f.grid()
	var built []*plot.Plot
	var legend []legendEntry
	for _, panel := range f.Panels {
		p, entries, err := panel.build()
		if err != nil {
			return err
		}
		built = append(built, p)
		for _, e := range entries {
			if e.name != "" && !slices.ContainsFunc(legend, func(other legendEntry) bool { return other.name == e.name }) {
				legend = append(legend, e)
			}
		}
	}

	c.SetColor(color.White)
	c.Fill(c.Path())
	caption := f.captionLines(float64(c.Size().X))
	c = draw.Crop(c, margin, -margin, margin, -margin)
	c = draw.Crop(c, 0, 0, drawCaption(c, caption), 0)
	c = draw.Crop(c, 0, 0, drawLegend(c, legend), 0)
	tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 16, PadY: 12}
	// The axes of a column line up, however wide their labels are.
	indents, widest := make([]vg.Length, len(built)), make([]vg.Length, columns)
	for i, p := range built {
		indents[i] = p.DataCanvas(c).Min.X - c.Min.X
		widest[i%columns] = max(widest[i%columns], indents[i])
	}
	for i, p := range built {
		p.Draw(draw.Crop(tiles.At(c, i%columns, i/columns), widest[i%columns]-indents[i], 0, 0, 0))
	}
	return nil
}

// drawLegend sets the entries in centred lines at the bottom, where they cover no data, and
// returns the height that they take.
func drawLegend(c draw.Canvas, entries []legendEntry) vg.Length {
	const mark, gap, between = 18, 4, 12
	style := textStyle(9.5, text.XLeft)
	var lines [][]legendEntry
	var widths []vg.Length
	for _, e := range entries {
		width := mark + gap + style.Width(e.name) + between
		if last := len(lines) - 1; last < 0 || widths[last]+width-between > c.Size().X {
			lines, widths = append(lines, nil), append(widths, 0)
		}
		lines[len(lines)-1], widths[len(lines)-1] = append(lines[len(lines)-1], e), widths[len(lines)-1]+width
	}
	for i, line := range lines {
		at := vg.Point{X: c.Center().X - (widths[i]-between)/2, Y: c.Min.Y + legendLine*vg.Length(len(lines)-1-i)}
		for _, e := range line {
			for _, m := range e.marks {
				m.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: mark, Y: 10})}})
			}
			c.FillText(style, at.Add(vg.Point{X: mark + gap, Y: 6}), e.name)
			at.X += mark + gap + style.Width(e.name) + between
		}
	}
	return vg.Length(len(lines)*legendLine + min(1, len(lines))*4)
}
