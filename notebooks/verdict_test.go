package notebooks

import (
	"math"
	"slices"
	"testing"

	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheVerdictCountsTheCellsOfTable1(t *testing.T) {
	Offline(t)
	var published, within, above, below int
	for _, row := range Must(experiment.Table1(t.Context(), recorded))(t).Numbers.Rows {
		ours, theirs, spread := row[5], row[8], row[9]
		if theirs == "" {
			continue
		}
		published++
		switch {
		case ours == "":
		case math.Abs(number(t, ours)-number(t, theirs)) <= number(t, spread):
			within++
		case number(t, ours) > number(t, theirs):
			above++
		default:
			below++
		}
	}
	says(t, "table1", "Of the paper's %d cells, %d have been measured here. **%d lie within the published spread**, %d above it and %d below.",
		published, within+above+below, within, above, below)
}

func TestTheVerdictComparesTheModelsOfTable1(t *testing.T) {
	Offline(t)
	accuracy := map[string]map[string]float64{} // of the cells with ten folds
	best, bestNetwork := map[string]float64{}, map[string]float64{}
	for _, row := range Must(experiment.Table1(t.Context(), recorded))(t).Numbers.Rows {
		dataset, model, folds := row[0], row[1], row[3]
		if folds != "10" {
			continue
		}
		if accuracy[model] == nil {
			accuracy[model] = map[string]float64{}
		}
		mean := 100 * number(t, row[5])
		accuracy[model][dataset] = mean
		best[dataset] = max(best[dataset], mean)
		if !slices.Contains([]string{"sp", "gr", "wl", "rw"}, model) {
			bestNetwork[dataset] = max(bestNetwork[dataset], mean)
		}
	}
	var winsOfWL int
	var behind, gains []float64
	for _, dataset := range []string{"MUTAG", "NCI1", "PROTEINS", "ENZYMES", "IMDB-BINARY", "IMDB-MULTI"} {
		if accuracy["wl"][dataset] == best[dataset] {
			winsOfWL++
		}
		behind = append(behind, bestNetwork[dataset]-accuracy["grwnn"][dataset])
		gains = append(gains, accuracy["grwnn"][dataset]-accuracy["grwnn-fixed"][dataset])
	}
	if winsOfWL != 3 {
		t.Errorf("WL is best on %d datasets", winsOfWL)
	}
	if behind[2] != 0 || behind[3] != 0 || max(behind[4], behind[5]) > 0.55 {
		t.Errorf("GRWNN is behind the best network by %.2f", behind)
	}
	for i, said := range []float64{8, 1, 1, 8, 0, 0} {
		if math.Round(gains[i]) != said {
			t.Errorf("trained hidden graphs gain %.2f", gains)
		}
	}
}
