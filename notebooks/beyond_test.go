package notebooks

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var recorded = experiment.Plan{Level: experiment.Standard, Runner: experiment.Runner{RecordedOnly: true}}

func number(t *testing.T, cell string) float64 {
	t.Helper()
	return Must(strconv.ParseFloat(cell, 64))(t)
}

func percent(t *testing.T, share string) float64 {
	t.Helper()
	return 100 * number(t, share)
}

func TestWhatIsSaidOfThePresets(t *testing.T) {
	Offline(t)
	goals := []float64{86, 67, 76, 75, 73, 50}
	var gains, errors []float64
	var margins []any
	for rows := range slices.Chunk(Must(experiment.Beyond(t.Context(), recorded))(t).Numbers.Rows, 2) {
		paper, auto := percent(t, rows[0][4]), percent(t, rows[1][4])
		gains, errors = append(gains, auto-paper), append(errors, percent(t, rows[1][5])/math.Sqrt(10-1))
		margins = append(margins, auto-goals[len(margins)])
	}
	says(t, "beyond", "gains %.0f to %.0f points on MUTAG, ENZYMES and NCI1", slices.Min(gains[:3]), slices.Max(gains[:3]))
	says(t, "beyond", "within %v points of each other", math.Ceil(max(-slices.Min(gains[3:]), slices.Max(gains[3:]))))
	says(t, "beyond", "| %+.1f | %+.1f | %+.1f | %+.1f | %+.1f | %+.1f |", margins...)
	says(t, "beyond", "a ten-fold mean is %.1f to %.1f points", slices.Min(errors), slices.Max(errors))
}

func TestWhatIsSaidOfTheAblation(t *testing.T) {
	Offline(t)
	means := map[string]map[string]float64{"MUTAG": {}, "ENZYMES": {}, "IMDB-BINARY": {}}
	for _, row := range Must(experiment.Ablation(t.Context(), recorded))(t).Numbers.Rows {
		means[row[0]][row[1]] += percent(t, row[3]) / 5
	}
	loss := func(dataset, variant string) float64 { return means[dataset]["auto"] - means[dataset][variant] }
	says(t, "beyond", "standardising is worth %.1f points and the higher rate %.1f", loss("ENZYMES", "no standardising"), loss("ENZYMES", "rate 0.001"))
	says(t, "beyond", "the largest loss, %.1f points", loss("MUTAG", "no BatchNorm"))
	says(t, "beyond", "gain %.1f points on ENZYMES", -loss("ENZYMES", "64 hidden graphs of 5"))
	widest := 0.0
	for variant := range means["IMDB-BINARY"] {
		widest = max(widest, math.Abs(loss("IMDB-BINARY", variant)))
	}
	says(t, "beyond", "no variant is more than %.1f points", widest)
}
