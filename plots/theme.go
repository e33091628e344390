package plots

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Colour is one of the theme's colours. The first eight are those of Okabe and Ito, which readers
// with any common colour blindness can tell apart. Zero means the next in order.
type Colour int

// The colours, in the order in which they are given out.
const (
	Red Colour = iota + 1
	Blue
	Green
	Orange
	Purple
	Sky
	Yellow
	Black
	Grey
)

var palette = []color.NRGBA{
	{0xD5, 0x5E, 0x00, 0xFF}, {0x00, 0x72, 0xB2, 0xFF}, {0x00, 0x9E, 0x73, 0xFF}, {0xE6, 0x9F, 0x00, 0xFF}, {0xCC, 0x79, 0xA7, 0xFF},
	{0x56, 0xB4, 0xE9, 0xFF}, {0xF0, 0xE4, 0x42, 0xFF}, {0x00, 0x00, 0x00, 0xFF}, {0x77, 0x77, 0x77, 0xFF},
}

func (c Colour) rgb() color.NRGBA { return palette[(max(1, int(c))-1)%len(palette)] }

// wash is the colour as a translucent fill.
func (c Colour) wash() color.NRGBA {
	rgb := c.rgb()
	rgb.A = 0x30
	return rgb
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func textStyle(size vg.Length, x text.XAlignment) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), XAlign: x, YAlign: text.YCenter, Handler: plot.DefaultTextHandler}
}

func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = title, sans(11), 5
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.Padding, axis.Tick.Label.Font = sans(10), 3, sans(9)
		axis.Tick.Length, axis.Padding = 4, 3
	}
	return p
}

// freePlot is a plot with no axes, whose picture a function draws.
func freePlot(title string, picture func(draw.Canvas)) *plot.Plot {
	p := newPlot(title, "", "")
	p.HideAxes()
	p.X.Padding, p.Y.Padding = 0, 0
	p.Add(freehand(func(c draw.Canvas, _ *plot.Plot) { picture(c) }))
	return p
}

type freehand func(draw.Canvas, *plot.Plot)

func (f freehand) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }
