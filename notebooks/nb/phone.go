package nb

import (
	"encoding/base64"
	"fmt"

	"github.com/grwnn/grwnn/plots"
)

// withPhoneLayout wraps a figure's img element, so that a narrow screen shows the figure with its
// panels stacked and its text at nearly full size.
func withPhoneLayout(f plots.Figure, img string) string {
	narrow := f.Stacked()
	width, height := narrow.Size()
	if own, _ := f.Size(); own <= 1.1*width {
		return img
	}
	return fmt.Sprintf(`<picture><source media="screen and (max-width:600px)" srcset="data:image/svg+xml;base64,%s" width="%.0f" height="%.0f">%s</picture>`,
		base64.StdEncoding.EncodeToString(Must(narrow.Encode("svg"))), width*96/72, height*96/72, img)
}
