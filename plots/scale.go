package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// colourScale runs from white to blue. A signed one runs from blue through white at zero to red.
type colourScale struct {
	low, high   float64
	signed, log bool
}

// newColourScale covers the given range or, if that is zero, the finite values. Negative values make
// it signed, and only a scale of positive values can be logarithmic.
func newColourScale(given [2]float64, values []float64, signed, log bool) colourScale {
	low, high := given[0], given[1]
	if given == [2]float64{} {
		low, high = math.Inf(1), math.Inf(-1)
		for _, v := range values {
			if math.Abs(v) < 1e300 {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	if signed || low < 0 {
		reach := max(high, -low)
		if !(reach > 0) {
			reach = 1
		}
		return colourScale{low: -reach, high: reach, signed: true}
	}
	if !(high-low > 1e-12*math.Abs(high)) {
		return colourScale{low: 0, high: max(high, 1)}
	}
	return colourScale{low: low, high: high, log: log && low > 0}
}

// fraction tells where a value lies on the scale, from 0 at its low end to 1 at its high end.
func (s colourScale) fraction(value float64) float64 {
	low, high := position(s.low, s.log), position(s.high, s.log)
	return (position(max(value, s.low), s.log) - low) / (high - low)
}

// at returns a value's colour, and the colour of text that stands out on it.
func (s colourScale) at(value float64) (fill, ink color.Color) { return s.shade(s.fraction(value)) }

func (s colourScale) shade(fraction float64) (fill, ink color.Color) {
	full, strength := Blue.rgb(), fraction
	if s.signed {
		strength = math.Abs(2*fraction - 1)
		if fraction > 0.5 {
			full = Red.rgb()
		}
	}
	if math.IsNaN(strength) {
		return Grey.rgb(), color.White
	}
	strength = min(1, max(0, strength))
	blend := func(channel uint8) uint8 { return uint8(math.Round(255 - strength*(255-float64(channel)))) }
	if ink = color.Black; strength > 0.7 {
		ink = color.White
	}
	return color.NRGBA{blend(full.R), blend(full.G), blend(full.B), 0xFF}, ink
}

// barWidth is the room that drawBar needs.
const barWidth = 58

// drawBar draws the scale with its ticks and label, to the right of a picture.
func (s colourScale) drawBar(c draw.Canvas, picture vg.Rectangle, label string) {
	bar := vg.Rectangle{Min: vg.Point{X: picture.Max.X + 8, Y: picture.Min.Y + 4}, Max: vg.Point{X: picture.Max.X + 15, Y: picture.Max.Y - 4}}
	const shades = 41       // an odd number, so that the middle of a signed scale is white
	for i := range shades { // each covers all above it, so that no seams show
		fill, _ := s.shade((float64(i) + 0.5) / shades)
		c.SetColor(fill)
		c.Fill(vg.Rectangle{Min: vg.Point{X: bar.Min.X, Y: bar.Min.Y + bar.Size().Y*vg.Length(i)/shades}, Max: bar.Max}.Path())
	}
	c.SetLineStyle(draw.LineStyle{Color: Grey.rgb(), Width: 0.4})
	c.Stroke(bar.Path())
	style, widest := textStyle(8, text.XLeft), vg.Length(0)
	ticks := linearTicks(s.low, s.high)
	if s.log {
		ticks = logTicks(s.low, s.high)
	}
	for _, t := range ticks {
		y := bar.Min.Y + bar.Size().Y*vg.Length(s.fraction(t.Value))
		c.FillText(style, vg.Point{X: bar.Max.X + 3, Y: y + 1}, t.Label)
		widest = max(widest, style.Width(t.Label))
	}
	drawUpright(c, vg.Point{X: bar.Max.X + widest + 10, Y: (bar.Min.Y + bar.Max.Y) / 2}, label)
}

func drawUpright(c draw.Canvas, at vg.Point, label string) {
	style := textStyle(9, text.XCenter)
	style.Rotation = math.Pi / 2
	c.FillText(style, at, label)
}
