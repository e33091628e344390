package plots

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// pointLabels writes names beside a chart's points, each where it covers least of the rest.
type pointLabels struct {
	points plotter.XYs
	names  []string // empty for a point that only has to stay uncovered
}

func (l *pointLabels) Plot(c draw.Canvas, p *plot.Plot) {
	const radius, gap = 3.5, 5
	style := textStyle(8, text.XLeft)
	x, y := p.Transforms(&c)
	var taken []vg.Rectangle
	for _, point := range l.points {
		taken = append(taken, box(vg.Point{X: x(point.X) - radius, Y: y(point.Y) - radius}, 2*radius, 2*radius))
	}
	for i, name := range l.names {
		if name == "" {
			continue
		}
		at, w, h := vg.Point{X: x(l.points[i].X), Y: y(l.points[i].Y)}, style.Width(name), style.Font.Size
		var best vg.Rectangle
		var least vg.Length
		for j, corner := range []vg.Point{
			{X: gap, Y: -h / 2}, {X: -gap - w, Y: -h / 2}, {X: -w / 2, Y: gap}, {X: -w / 2, Y: -gap - h},
			{X: radius, Y: radius}, {X: radius, Y: -radius - h}, {X: -radius - w, Y: radius}, {X: -radius - w, Y: -radius - h},
		} {
			place := box(at.Add(corner), w, h)
			covered := w*h - overlap(place, c.Rectangle) // what would lie outside the panel
			for _, other := range taken {
				covered += overlap(place, other)
			}
			if j == 0 || covered < least-0.01 {
				best, least = place, covered
			}
		}
		taken = append(taken, best)
		c.FillText(style, best.Min.Add(vg.Point{Y: h / 2}), name)
	}
}

func box(corner vg.Point, width, height vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: width, Y: height})}
}

// overlap returns the area that two rectangles share.
func overlap(a, b vg.Rectangle) vg.Length {
	width := min(a.Max.X, b.Max.X) - max(a.Min.X, b.Min.X)
	height := min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y)
	return max(0, width) * max(0, height)
}
