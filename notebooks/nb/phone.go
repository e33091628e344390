package nb

import (
	"cmp"
	"encoding/base64"
	"fmt"

	"github.com/grwnn/grwnn/plots"
)

// phoneWidth is the width of a phone's column of text, in points.
const phoneWidth = 280

// withPhoneLayout wraps a figure's img element, so that a narrow screen shows the figure with its
// panels stacked and its text at full size.
func withPhoneLayout(f plots.Figure, img string) string {
	if width, _ := f.Size(); width <= 1.15*phoneWidth {
		return img
	}
	narrow := stacked(f)
	return fmt.Sprintf(`<picture><source media="screen and (max-width:600px)" srcset="data:image/svg+xml;base64,%s" width="%.0f" height="%.0f">%s</picture>`,
		base64.StdEncoding.EncodeToString(Must(narrow.Encode("svg"))), narrow.Width*96/72, narrow.Height*96/72, img)
}

// stacked returns the figure at a phone's width. Its rows keep their height, and small panels stand in twos.
func stacked(f plots.Figure) plots.Figure {
	const legendRoom = 30 // for the lines that a narrower legend adds
	width, height := f.Size()
	columns := cmp.Or(max(0, f.Columns), len(f.Panels), 1)
	rowsOf := func(columns int) float64 { return float64(max(1, (len(f.Panels)+columns-1)/columns)) }
	rowHeight := height / rowsOf(columns)

	f.Columns = 1
	if width/float64(columns) <= 0.53*phoneWidth {
		f.Columns = 2
	}
	if columns > f.Columns {
		rowHeight *= 0.85 // the margins and the legend are not repeated
	}
	f.Width, f.Height = phoneWidth, rowHeight*rowsOf(f.Columns)+legendRoom
	return f
}
