package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// Intervals is a Panel of named values, one below another. Each has a bar of its own spread, and
// lies on a band around zero.
type Intervals struct {
	Title, XLabel string
	// BarName and BandName are the entries in the legend.
	BarName, BandName string
	Rows              []Interval
}

// Interval is one row. A Value that is NaN leaves it empty.
type Interval struct {
	Name string
	// Spread and Band are half widths.
	Value, Spread, Band float64
}

func (in Intervals) build() (*plot.Plot, []legendEntry, error) {
	p := newPlot(in.Title, in.XLabel, "")
	band, bar := legendEntry{name: in.BandName}, legendEntry{name: in.BarName}
	var names []plot.Tick
	reach := 0.0
	for i, row := range in.Rows {
		y := -float64(i)
		if names = append(names, plot.Tick{Value: y, Label: row.Name}); math.IsNaN(row.Value) {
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
	for _, mark := range (Series{Style: Dashed, Colour: Grey}).marks(plotter.XYs{{Y: top}, {Y: bottom}}, nil) {
		p.Add(mark)
	}
	fitAxis(&p.X, [2]float64{-reach, reach}, false, false, 0.02)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = bottom, top, plot.ConstantTicks(names)
	return p, []legendEntry{bar, band}, nil
}
