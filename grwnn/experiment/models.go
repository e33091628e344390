package experiment

import (
	"cmp"
	"strings"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/plots"
)

func isKernel(name string) bool { return model.Of(name, "").IsKernel() }

// isNormalised tells whether the preset has a λ of its own, which suits every dataset.
func isNormalised(s grwnn.Settings) bool { return s.Preset == "auto" || s.Preset == "stacked" }

// title returns the name of a row as the paper writes it.
func title(row string) string {
	if name, flag := strings.CutSuffix(row, "+flag"); flag {
		return model.Title(name) + "+FLAG"
	}
	return model.Title(row)
}

// colours are those that the rows have in every exhibit.
var colours = map[string]plots.Colour{
	"grwnn": plots.Blue, "gin": plots.Red, "gine": plots.Red, "gin+flag": plots.Orange, "gcn": plots.Green, "gcn+flag": plots.Sky,
	"pna": plots.Purple, "gsn": plots.Yellow, "himp": plots.Black, "dgn": plots.Grey, "rwnn2": plots.Green, "rwnn3": plots.Orange,
}

func colour(row string) plots.Colour { return cmp.Or(colours[row], plots.Black) }
