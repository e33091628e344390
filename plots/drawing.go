package plots

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/grwnn/grwnn/data"
)

// Drawing is a Panel that shows a graph of up to 500 vertices. The width of an edge of a weighted
// graph follows its weight, up to 1. An edge bends round the vertices in its way. Each slice is nil
// or has an entry for each vertex.
type Drawing struct {
	Title string
	Graph *data.Graph
	// Positions are in any unit. Nil means a layout that is the same every time.
	Positions [][2]float64
	Labels    []string
	// Values colour the vertices. Range, Scale and Signed are as in Heat.
	Values []float64
	Range  [2]float64
	Scale  string
	// Walk lists the vertices of a walk to highlight. Its last vertex is marked.
	Walk   []int
	Signed bool
}

func (d Drawing) build() (*plot.Plot, []legendEntry, error) {
	if d.Graph == nil || d.Graph.Order() == 0 || d.Graph.Order() > 500 {
		return nil, nil, errors.New("a drawing needs a graph of 1 to 500 vertices")
	}
	n := d.Graph.Order()
	for name, length := range map[string]int{"positions": len(d.Positions), "labels": len(d.Labels), "values": len(d.Values)} {
		if length != 0 && length != n {
			return nil, nil, fmt.Errorf("the drawing has %d %s for %d vertices", length, name, n)
		}
	}
	if len(d.Walk) > 0 && (slices.Min(d.Walk) < 0 || slices.Max(d.Walk) >= n) {
		return nil, nil, fmt.Errorf("the walk %v leaves a graph whose vertices are 0 to %d", d.Walk, n-1)
	}
	return freePlot(d.Title, d.draw), nil, nil
}

func (d Drawing) draw(c draw.Canvas) {
	scale, inner := newColourScale(d.Range, d.Values, d.Signed, false), c
	if d.Scale != "" {
		inner = draw.Crop(c, 0, -barWidth, 0, 0)
		scale.drawBar(c, inner.Rectangle, d.Scale)
	}
	at, radius := d.place(inner)
	pen := edgePen{c, at, radius}
	for e := range d.Graph.Edges() {
		style := draw.LineStyle{Color: Grey.rgb(), Width: 1.1}
		if d.Graph.Weighted() {
			style.Width = vg.Length(0.1 + 4*min(1, e.Weight))
		}
		pen.edge(e.From, e.To, style, d.Graph.Directed())
	}
	for i := 1; i < len(d.Walk); i++ {
		pen.edge(d.Walk[i-1], d.Walk[i], draw.LineStyle{Color: Orange.rgb(), Width: 3}, true)
	}

	style := textStyle(min(10, 1.15*radius), text.XCenter)
	for v := range at {
		var fill color.Color = color.White
		if style.Color = color.Black; len(d.Values) > 0 {
			fill, style.Color = scale.at(d.Values[v])
		}
		if len(d.Walk) > 0 && v == d.Walk[len(d.Walk)-1] {
			fill, style.Color = Orange.rgb(), color.Black
		}
		c.SetColor(fill)
		c.Fill(circle(at[v], radius))
		c.SetLineStyle(draw.LineStyle{Color: color.Gray{Y: 0x33}, Width: 0.8})
		c.Stroke(circle(at[v], radius))
		if len(d.Labels) > 0 {
			c.FillText(style, at[v].Add(vg.Point{Y: style.Font.Size / 9}), d.Labels[v])
		}
	}
}

// place fits the positions into the canvas, and chooses a radius at which no vertices touch.
func (d Drawing) place(c draw.Canvas) (at []vg.Point, radius vg.Length) {
	const largest, longestUnit = 12, 110
	positions := d.Positions
	if len(positions) == 0 {
		positions = layout(d.Graph)
	}
	var low, high vg.Point
	for v, p := range positions {
		point := vg.Point{X: vg.Length(p[0]), Y: vg.Length(p[1])}
		if at = append(at, point); v == 0 {
			low, high = point, point
		}
		low, high = vg.Point{X: min(low.X, point.X), Y: min(low.Y, point.Y)}, vg.Point{X: max(high.X, point.X), Y: max(high.Y, point.Y)}
	}
	zoom := min((c.Size().X-2*largest-2)/(high.X-low.X), (c.Size().Y-2*largest-2)/(high.Y-low.Y), longestUnit)
	radius = largest
	for v := range at {
		at[v] = c.Center().Add(at[v].Sub(low.Add(high).Scale(0.5)).Scale(zoom))
		for u := range v {
			radius = min(radius, max(3, 0.36*length(at[v].Sub(at[u]))))
		}
	}
	return at, radius
}

func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(float64(p.X), float64(p.Y))) }
