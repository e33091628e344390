package experiment

import (
	_ "embed"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// publishedCSV holds the numbers of the paper's tables and figures. Figure 2's are the coordinates
// of its curves. The columns are exhibit, model, dataset, x, value and spread. For Tables 2
// and 3 the model is a statistic.
//
//go:embed published.csv
var publishedCSV string

var publishedRows = sync.OnceValue(func() [][]string {
	rows, _ := csv.NewReader(strings.NewReader(publishedCSV)).ReadAll() // the file is part of the program
	return rows
})

// publishedEpochs is the length of the paper's trainings. A shorter one is not drawn against their curves.
const publishedEpochs = 300

const publishedWhen = "Published values are of ENZYMES after 300 epochs, and stand only beside such runs."

// point is an accuracy and its standard deviation over folds, in per cent.
type point struct{ x, value, spread float64 }

// published returns the paper's value for one model and dataset in a table, or nil if it has none.
func published(exhibit, model, dataset string) *point {
	return pointAt(publishedPoints(exhibit, model, dataset), 0)
}

// pointAt returns nil if a curve has no such point.
func pointAt(curve []point, x int) *point {
	if at := slices.IndexFunc(curve, func(p point) bool { return p.x == float64(x) }); at >= 0 {
		return &curve[at]
	}
	return nil
}

// text writes a point with so many decimals, or a dash for nil.
func (p *point) text(decimals int) string {
	if p == nil {
		return "–"
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, p.value, decimals, p.spread)
}

// cells returns the value and the spread as fractions, or empty cells for nil.
func (p *point) cells() []any {
	if p == nil {
		return []any{"", ""}
	}
	return []any{p.value / 100, p.spread / 100}
}

// publishedPoints returns the paper's curve for one model and dataset in an exhibit.
func publishedPoints(exhibit, model, dataset string) (points []point) {
	model = title(model)
	for _, row := range publishedRows() {
		if row[0] == exhibit && strings.EqualFold(row[1], model) && row[2] == dataset {
			number := func(column int) float64 {
				value, _ := strconv.ParseFloat(row[column], 64) // an empty cell is 0
				return value
			}
			points = append(points, point{number(3), number(4), number(5)})
		}
	}
	return points
}

// publishedCurve is the end of one curve of Figure 1b, read from the picture by eye: the late number of
// forward iterations, and the range in which the final validation accuracy lies.
type publishedCurve struct{ iterations, low, high float64 }

// publishedCurves are those of ENZYMES, by 1/λ.
var publishedCurves = map[float64]*publishedCurve{
	5: {100, 0.3, 0.3}, 10: {8, 0.68, 0.76}, 20: {5, 0.68, 0.76}, 30: {4, 0.68, 0.76}, 40: {4, 0.68, 0.76}, 50: {3, 0.68, 0.76},
}
