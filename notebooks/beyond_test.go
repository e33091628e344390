package notebooks

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/plots"
)

var recorded = experiment.Plan{Level: experiment.Standard, Runner: experiment.Runner{RecordedOnly: true}}

func number(t *testing.T, cell string) float64 {
	t.Helper()
	return Must(strconv.ParseFloat(cell, 64))(t)
}

func percent(t *testing.T, fraction string) float64 {
	t.Helper()
	return 100 * number(t, fraction)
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

// entry returns a cell of a summary, by the start of its row and the heading of its column.
func entry(summary plots.Table, row, column string) string {
	at := slices.IndexFunc(summary.Rows, func(cells []string) bool { return strings.HasPrefix(cells[0], row) })
	return summary.Rows[at][slices.Index(summary.Header, column)]
}

func TestWhatIsSaidOfTheTrials(t *testing.T) {
	Offline(t)
	summary := Must(experiment.Trials(t.Context(), recorded))(t).Summary
	for _, row := range summary.Rows[1:] {
		gain, standardError, _ := strings.Cut(row[len(row)-1], " ± ")
		if number(t, gain) > number(t, standardError) {
			t.Errorf("this trial beats the candidate: %v", row)
		}
	}
	says(t, "beyond", "a second block, with %s points", entry(summary, "two blocks", "all folds"))
	loss := func(trial string) float64 { return -number(t, entry(summary, trial, "NCI1")) }
	says(t, "beyond", "loses %.1f points there without the return probabilities, %.1f without the BatchNorm, and %.1f under",
		loss("no return"), loss("no BatchNorm"), loss("the preset auto"))
}

func TestWhatIsSaidOfStacked(t *testing.T) {
	Offline(t)
	exhibit := Must(experiment.Stacked(t.Context(), recorded))(t)
	scores, below := map[string]float64{}, 0
	var above []string
	for _, row := range exhibit.Numbers.Rows {
		scores[row[0]] = percent(t, row[3])
		if scores[row[0]] > percent(t, row[5]) {
			above = append(above, row[0])
		} else if row[0] != "ogbg-molhiv" {
			below++
		}
	}
	if !slices.Equal(above, []string{"ENZYMES", "REDDIT-BINARY", "REDDIT-MULTI-5K"}) {
		t.Error("it is above every published entry on", above)
	}
	mean := number(t, entry(exhibit.Summary, "mean", "preset stacked"))
	says(t, "beyond", "mean over the ten datasets is %.1f", mean)
	says(t, "beyond", "five models, have %s", entry(exhibit.Summary, "mean", "best published"))
	says(t, "beyond", "| A mean of 72.5 | %.1f | met", mean)
	says(t, "beyond", "| 68 on ENZYMES | %.1f | met", scores["ENZYMES"])
	says(t, "beyond", "| 83 on NCI1 | %.1f | missed", scores["NCI1"])
	says(t, "beyond", "on NCI1, with %s points", entry(exhibit.Summary, "NCI1", "stacked − auto"))
	says(t, "beyond", "too, by %s points", strings.TrimPrefix(entry(exhibit.Summary, "IMDB-MULTI", "stacked − auto"), "-"))
	says(t, "beyond", "published entry on %d of the ten", below)
	says(t, "beyond", "its three seeds get %.1f", scores["ogbg-molhiv"])
}

func TestWhatIsSaidOfFar(t *testing.T) {
	Offline(t)
	exhibit := Must(experiment.Reach(t.Context(), recorded))(t)
	farRuns := 0
	for _, row := range exhibit.Numbers.Rows {
		if !strings.HasPrefix(row[0], "reach-") {
			continue
		}
		distance, solved := number(t, row[0][strings.LastIndex(row[0], "-")+1:]), number(t, row[4]) >= 0.95
		if row[1] == "far" {
			farRuns++
		}
		if row[1] == "far" && !solved || row[1] != "far" && distance > 4 && number(t, row[4]) > 0.6 {
			t.Errorf("the notebooks say otherwise than %v", row)
		}
	}
	if farRuns != 3*(6+4+4) {
		t.Errorf("far has %d runs", farRuns)
	}
	caps, peptides := exhibit.Parts[1], exhibit.Parts[2]
	mean := func(row []string) float64 { return percent(t, strings.Fields(row[2])[0]) }
	says(t, "beyond", "`far` gets %.1f, and with the whole solve %.1f", mean(caps.Rows[0]), mean(caps.Rows[len(caps.Rows)-1]))
	says(t, "beyond", "from `stacked` by %s points", entry(Must(experiment.Trials(t.Context(), recorded))(t).Summary, "the preset far", "all folds"))
	says(t, "beyond", "`stacked` gets %s, `far` with 5 iterations %s, and with the whole solve %s", peptides.Rows[0][4], peptides.Rows[1][4], peptides.Rows[2][4])
}
