package notebooks

import (
	"math"
	"slices"
	"testing"

	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// side is where a measured mean lies against the published spread.
type side int

const (
	within side = iota
	above
	below
)

var smallerDatasets = []string{"MUTAG", "NCI1", "PROTEINS", "ENZYMES", "IMDB-BINARY", "IMDB-MULTI"}

// publishedCell is a cell of Table 1 for which the paper has a number.
type publishedCell struct {
	name    string
	oneFold bool
	side    side
}

// publishedCells reads the rows of Table 1's numbers. It fails the test if a published cell is not recorded.
func publishedCells(t *testing.T, rows [][]string) (cells []publishedCell) {
	t.Helper()
	for _, row := range rows {
		folds, ours, theirs, spread := row[3], row[5], row[8], row[9]
		if theirs == "" {
			continue
		}
		cell := publishedCell{name: row[1] + " on " + row[0], oneFold: folds == "1"}
		if ours == "" {
			t.Fatalf("%s is not recorded", cell.name)
		}
		switch difference := number(t, ours) - number(t, theirs); {
		case difference > number(t, spread):
			cell.side = above
		case -difference > number(t, spread):
			cell.side = below
		}
		cells = append(cells, cell)
	}
	return cells
}

func TestTheVerdictCountsTheCellsOfTable1(t *testing.T) {
	Offline(t)
	cells := publishedCells(t, Must(experiment.Table1(t.Context(), recorded))(t).Numbers.Rows)
	all, single := map[side]int{}, map[side]int{}
	for _, c := range cells {
		all[c.side]++
		if c.oneFold {
			single[c.side]++
		}
	}
	singles := single[within] + single[above] + single[below]
	says(t, "table1", "All of the paper's %d cells have been measured here. **%d lie within the published spread**, %d above it and %d below.",
		len(cells), all[within], all[above], all[below])
	says(t, "table1", "Of the %d cells with at least three folds, %d lie within the spread.", len(cells)-singles, all[within]-single[within])
	says(t, "table1", "Of these %d cells, %d lie within the spread, %d above it and %d below.", singles, single[within], single[above], single[below])
}

func TestThePublishedCellsOfTheSmallerDatasetsHaveTenFolds(t *testing.T) {
	Offline(t)
	for _, row := range Must(experiment.Table1(t.Context(), recorded))(t).Numbers.Rows {
		dataset, model, folds, published := row[0], row[1], row[3], row[8]
		if slices.Contains(smallerDatasets, dataset) && published != "" && folds != "10" {
			t.Errorf("%s on %s has %s folds", model, dataset, folds)
		}
	}
}

func TestWhatIsSaidOfTheFirstFolds(t *testing.T) {
	Offline(t)
	first := map[string]float64{}
	for _, row := range Must(experiment.Table1(t.Context(), recorded))(t).Folds.Rows {
		if dataset, model, fold := row[0], row[1], row[3]; fold == "0" {
			first[model+" on "+dataset] = 100 * number(t, row[4])
		}
	}
	says(t, "table1", "On the first fold it gets %.1f, where the RWNNs get %.1f and %.1f", first["grwnn on DD"], first["rwnn1 on DD"], first["rwnn2 on DD"])
	says(t, "table1", "It gets %.1f on REDDIT-BINARY", first["gin on REDDIT-BINARY"])
	says(t, "table1", "gain %.1f points on REDDIT-BINARY and %.1f on REDDIT-MULTI-5K",
		first["grwnn on REDDIT-BINARY"]-first["grwnn-fixed on REDDIT-BINARY"], first["grwnn on REDDIT-MULTI-5K"]-first["grwnn-fixed on REDDIT-MULTI-5K"])
	for _, dataset := range []string{"DD", "COLLAB"} {
		if first["grwnn on "+dataset] > first["grwnn-fixed on "+dataset] {
			t.Errorf("trained hidden graphs gain on %s", dataset)
		}
	}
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
	for _, dataset := range smallerDatasets {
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
