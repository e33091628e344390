package plots

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// edgePen draws edges between vertices that are discs of one radius.
type edgePen struct {
	canvas draw.Canvas
	at     []vg.Point
	radius vg.Length
}

func (p edgePen) edge(from, to int, style draw.LineStyle, arrow bool) {
	p.canvas.SetLineStyle(style)
	start, end := p.at[from], p.at[to]
	if from == to {
		p.canvas.Stroke(circle(start.Add(vg.Point{X: p.radius, Y: p.radius}.Scale(0.8)), 0.65*p.radius))
		return
	}
	if start == end {
		return
	}
	// The edge is a parabola, whose middle lies bend to the left of the straight line.
	bend := p.bend(from, to)
	control := start.Add(end).Scale(0.5).Add(leftOf(unit(end.Sub(start))).Scale(2 * bend))
	var path vg.Path
	path.Move(start)
	if bend == 0 {
		path.Line(end)
	} else {
		path.CubeTo(start.Add(control.Scale(2)).Scale(1.0/3), end.Add(control.Scale(2)).Scale(1.0/3), end)
	}
	p.canvas.Stroke(path)
	if arrow {
		along := unit(end.Sub(control))
		tip, across := end.Sub(along.Scale(p.radius)), leftOf(along).Scale(2.5+style.Width/2)
		base := tip.Sub(along.Scale(5 + style.Width))
		p.canvas.FillPolygon(style.Color, []vg.Point{tip, base.Add(across), base.Sub(across)})
	}
}

// bend returns the least bend at which an edge touches no other vertex, or zero if there is none.
// A straight edge through a vertex would look like two edges that end there.
func (p edgePen) bend(from, to int) vg.Length {
	if from > to { // both directions take the same way
		return -p.bend(to, from)
	}
	for _, radii := range []vg.Length{0, 0.6, -0.6, 1.3, -1.3, 1.8, -1.8, 2.4, -2.4} {
		if p.isClear(from, to, radii*p.radius) {
			return radii * p.radius
		}
	}
	return 0
}

func (p edgePen) isClear(from, to int, bend vg.Length) bool {
	chord := p.at[to].Sub(p.at[from])
	along, span := unit(chord), length(chord)
	for v, point := range p.at {
		offset := point.Sub(p.at[from])
		fraction := offset.Dot(along) / span
		if v == from || v == to || fraction <= 0 || fraction >= 1 {
			continue
		}
		gap := offset.Dot(leftOf(along)) - 4*bend*fraction*(1-fraction)
		if max(gap, -gap) < 1.1*p.radius {
			return false
		}
	}
	return true
}

func unit(p vg.Point) vg.Point { return p.Scale(1 / length(p)) }

func leftOf(p vg.Point) vg.Point { return vg.Point{X: -p.Y, Y: p.X} }
