package plots

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Style is how a Series is drawn.
type Style int

// The styles. Joined is dots on a line. In the paper's exhibits, solid lines and dots are measured values,
// dashed lines and rings are published ones, and a dotted line is a guide for the eye.
const (
	Line Style = iota
	Dashed
	Joined
	Dots
	Rings
	Dotted
	Crosses
)

// Series is a curve or a set of points. Values that an axis cannot show, such as NaN, are left out.
type Series struct {
	// Name is its entry in the legend, if any.
	Name string
	// A nil X means 1, 2, 3…
	X, Y []float64
	// Spread, if set, is the half width of a band around Y.
	Spread []float64
	Style  Style
	Colour Colour
	// Labels, if set, names each point. An empty name is left out.
	Labels []string
	// Width is that of its line, in points. Zero means 1.3.
	Width float64
}

// Chart is a Panel of series on two axes.
type Chart struct {
	Title, XLabel, YLabel string
	Series                []Series
	LogX, LogY            bool
	// Each axis covers its data and, unless it is zero, this range.
	XRange, YRange [2]float64
	// YNames, if set, are the vertical axis's labels at 1, 2, 3…, in place of numbers.
	YNames []string
}

// Add appends a point to the series of that name. A new name starts a series in the style Joined.
func (c *Chart) Add(name string, x, y float64) {
	at := slices.IndexFunc(c.Series, func(s Series) bool { return s.Name == name })
	if at < 0 {
		at, c.Series = len(c.Series), append(c.Series, Series{Name: name, Style: Joined})
	}
	c.Series[at].X, c.Series[at].Y = append(c.Series[at].X, x), append(c.Series[at].Y, y)
}

// Level adds a dashed horizontal line from one x to another.
func (c *Chart) Level(name string, y, from, to float64, colour Colour) {
	c.Series = append(c.Series, Series{Name: name, X: []float64{from, to}, Y: []float64{y, y}, Style: Dashed, Colour: colour})
}

func (c Chart) build() (*plot.Plot, []legendEntry, error) {
	p := newPlot(c.Title, c.XLabel, c.YLabel)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 0xE4}, color.Gray{Y: 0xE4}
	p.Add(grid)
	var legend []legendEntry
	whole, labels := true, &pointLabels{}
	for i, s := range c.Series {
		s.Colour = cmp.Or(s.Colour, Colour(i+1))
		points, band, names, err := c.points(s)
		if err != nil {
			return nil, nil, err
		}
		labels.points, labels.names = append(labels.points, points...), append(labels.names, names...)
		whole = whole && !slices.ContainsFunc(s.X, func(x float64) bool { return x != math.Round(x) })
		entry := legendEntry{name: s.Name}
		for _, mark := range s.marks(points, band) {
			entry.marks = append(entry.marks, mark)
			if len(points) > 0 {
				p.Add(mark)
			}
		}
		legend = append(legend, entry)
	}
	p.Add(labels)
	fitAxis(&p.X, c.XRange, c.LogX, whole, 0.01)
	fitAxis(&p.Y, c.YRange, c.LogY, false, 0.04)
	if len(c.YNames) > 0 {
		nameAxis(&p.Y, c.YNames)
	}
	return p, legend, nil
}

// points returns what can be shown of a series, the outline of its band, and a name for each point.
func (c Chart) points(s Series) (points, band plotter.XYs, names []string, err error) {
	if s.Labels == nil {
		s.Labels = make([]string, len(s.Y))
	}
	if len(s.Labels) != len(s.Y) {
		return nil, nil, nil, fmt.Errorf("series %q has %d values of Y, but %d labels", s.Name, len(s.Y), len(s.Labels))
	}
	if s.X != nil && len(s.X) != len(s.Y) || s.Spread != nil && len(s.Spread) != len(s.Y) {
		return nil, nil, nil, fmt.Errorf("series %q has %d values of Y, but %d of X and %d of Spread", s.Name, len(s.Y), len(s.X), len(s.Spread))
	}
	shown := func(v float64, log bool) bool { return math.Abs(v) < 1e300 && (v > 0 || !log) }
	var below plotter.XYs
	for i, y := range s.Y {
		x := float64(i + 1)
		if s.X != nil {
			x = s.X[i]
		}
		if !shown(x, c.LogX) || !shown(y, c.LogY) {
			continue
		}
		at := func(y float64) plotter.XY { return plotter.XY{X: position(x, c.LogX), Y: position(y, c.LogY)} }
		points, names = append(points, at(y)), append(names, s.Labels[i])
		if s.Spread != nil && shown(y-s.Spread[i], c.LogY) {
			band, below = append(band, at(y+s.Spread[i])), append(below, at(y-s.Spread[i]))
		}
	}
	slices.Reverse(below)
	return points, append(band, below...), names, nil
}

type mark interface {
	plot.Plotter
	plot.Thumbnailer
}

func (s Series) marks(points, band plotter.XYs) (marks []mark) {
	if len(band) > 0 {
		marks = append(marks, &plotter.Polygon{XYs: []plotter.XYs{band}, Color: s.Colour.wash()})
	}
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: s.Colour.rgb(), Width: vg.Length(cmp.Or(s.Width, 1.3))}}
	dots := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: s.Colour.rgb(), Radius: 2.4, Shape: draw.CircleGlyph{}}}
	switch {
	case s.Style == Rings:
		dots.Shape, dots.Radius = ring{}, 3.2
		return append(marks, dots)
	case s.Style == Crosses:
		dots.Shape, dots.Radius = cross{}, 2.6
		return append(marks, dots)
	case s.Style == Dots || len(points) == 1:
		return append(marks, dots)
	case s.Style == Joined:
		return append(marks, line, dots)
	case s.Style == Dashed:
		line.Dashes = []vg.Length{4, 2.5}
	case s.Style == Dotted:
		line.Dashes = []vg.Length{1.2, 2.2}
	}
	return append(marks, line)
}

// ring is gonum's ring with a stronger line.
type ring struct{}

func (ring) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1.2})
	c.Stroke(circle(at, style.Radius))
}

// cross is gonum's cross with a stronger line.
type cross struct{}

func (cross) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	line, r := draw.LineStyle{Color: style.Color, Width: 1.2}, style.Radius
	c.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
	c.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

func circle(centre vg.Point, radius vg.Length) (path vg.Path) {
	path.Move(centre.Add(vg.Point{X: radius}))
	path.Arc(centre, radius, 0, 2*math.Pi)
	path.Close()
	return path
}
