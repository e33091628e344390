package plots

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const captionLine = 12

func captionStyle() text.Style {
	style := textStyle(9, text.XCenter)
	style.Color = color.Gray{Y: 0x44}
	return style
}

// captionLines breaks the caption between words, into lines that fit a figure of this width.
func (f Figure) captionLines(width float64) (lines []string) {
	for word := range strings.FieldsSeq(f.Caption) {
		last := len(lines) - 1
		if last >= 0 && captionStyle().Width(lines[last]+" "+word) <= vg.Length(width-2*margin) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// drawCaption sets the lines at the bottom, and returns the height that they take.
func drawCaption(c draw.Canvas, lines []string) vg.Length {
	for i, line := range lines {
		above := vg.Length(len(lines)-1-i) * captionLine
		c.FillText(captionStyle(), vg.Point{X: c.Center().X, Y: c.Min.Y + above + 4}, line)
	}
	return vg.Length(len(lines)) * captionLine
}
