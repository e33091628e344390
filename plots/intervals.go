package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Intervals is a Panel of named values, one below another. Each has a bar of its own spread, and
// lies on a band around zero.
type Intervals struct {
	Title, XLabel string
	// BarName and BandName are the entries in the legend.
	BarName, BandName string
	Rows              []Interval
	// Reach is how far the axis goes at least to each side of zero. It lets panels share a scale.
	Reach float64
}

// Interval is one row. A Value that is NaN leaves it empty.
type Interval struct {
	Name string
	// Spread and Band are half widths.
	Value, Spread, Band float64
	// Heading sets the Name across the panel, above the rows that it groups, in place of a value.
	Heading bool
}

func (in Intervals) build() (*plot.Plot, []legendEntry, error) {
	p := newPlot(in.Title, in.XLabel, "")
	band, bar := legendEntry{name: in.BandName}, legendEntry{name: in.BarName}
	var names []plot.Tick
	var titles []plot.Plotter
	reach := in.Reach
	for i, row := range in.Rows {
		y := -float64(i)
		if row.Heading {
			titles = append(titles, heading(row.Name, y))
			continue
		}
		names = append(names, plot.Tick{Value: y, Label: row.Name})
		if math.IsNaN(row.Value) {
			continue
		}
		box, err := plotter.NewPolygon(plotter.XYs{{X: -row.Band, Y: y - 0.4}, {X: row.Band, Y: y - 0.4}, {X: row.Band, Y: y + 0.4}, {X: -row.Band, Y: y + 0.4}})
		if err != nil {
			return nil, nil, err
		}
		box.Color, box.Width = color.Gray{Y: 0xDD}, 0
		p.Add(box)
		band.marks, bar.marks = []plot.Thumbnailer{box}, nil
		line := Series{Colour: Blue}.marks(plotter.XYs{{X: row.Value - row.Spread, Y: y}, {X: row.Value + row.Spread, Y: y}}, nil)
		for _, mark := range append(line, Series{Style: Dots, Colour: Blue}.marks(plotter.XYs{{X: row.Value, Y: y}}, nil)...) {
			p.Add(mark)
			bar.marks = append(bar.marks, mark)
		}
		reach = max(reach, row.Band, math.Abs(row.Value)+row.Spread)
	}
	top, bottom := 0.6, 0.4-float64(len(in.Rows))
	for _, mark := range (Series{Style: Dotted, Colour: Grey}).marks(plotter.XYs{{Y: top}, {Y: bottom}}, nil) {
		p.Add(mark)
	}
	p.Add(titles...)
	fitAxis(&p.X, [2]float64{-reach, reach}, false, false, 0.02)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = bottom, top, plot.ConstantTicks(names)
	return p, []legendEntry{bar, band}, nil
}

// heading is a name in the middle of a row, on a white ground.
func heading(name string, row float64) freehand {
	return func(c draw.Canvas, p *plot.Plot) {
		_, y := p.Transforms(&c)
		at := vg.Point{X: c.Center().X, Y: y(row)}
		c.SetColor(color.White)
		c.Fill(box(at.Sub(vg.Point{X: 2, Y: 7}), 4, 14).Path())
		c.FillText(textStyle(10, text.XCenter), at, name)
	}
}
