package notebooks

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestWhatIsSaidOfFigure1b(t *testing.T) {
	Offline(t)
	rows := Must(experiment.Figure1b(t.Context(), Must(experiment.Recorded("ENZYMES"))(t), recorded))(t).Summary.Rows
	var iterations []any
	var accuracies []string
	for _, row := range rows[1:] {
		iterations, accuracies = append(iterations, number(t, row[1])), append(accuracies, row[6])
	}
	says(t, "figure1b", "end at %.0f, %.0f, %.0f, %.0f and %.0f forward iterations", iterations...)
	says(t, "figure1b", "a validation accuracy of %s to %s", slices.Min(accuracies), slices.Max(accuracies))
	says(t, "figure1b", "late validation accuracy is %s here", rows[0][6])
	says(t, "figure1b", "Only %s of the pairs", rows[0][4])
}

func TestWhatIsSaidOfFigure2(t *testing.T) {
	Offline(t)
	numbers := Must(experiment.Figure2(t.Context(), Must(experiment.Recorded("ENZYMES"))(t), recorded))(t).Numbers
	var distances, checks, threeFold, byLoss, last []float64
	var outside []string
	for _, row := range numbers.Rows {
		value := func(column string) float64 { return percent(t, row[slices.Index(numbers.Header, column)]) }
		ours := value("accuracy_mean")
		distance := math.Abs(ours - value("published_mean"))
		hasThreeFolds := row[slices.Index(numbers.Header, "folds")] == "3"
		if distance > value("published_std") {
			if !hasThreeFolds {
				t.Errorf("this point lies outside the published band: %v", row)
			}
			const point = "%.1f%% at %s vertices, beside a published %.1f ± %.1f"
			outside = append(outside, fmt.Sprintf(point, ours, row[4], value("published_mean"), value("published_std")))
		}
		if value("not_converged") > 0 {
			t.Errorf("some series of this point did not converge: %v", row)
		}
		byLoss = append(byLoss, ours-value("accuracy_by_loss"))
		last = append(last, value("accuracy_last_epoch")-ours)
		if hasThreeFolds {
			threeFold = append(threeFold, distance)
			continue
		}
		distances = append(distances, distance)
		usedForTheSettings := []string{"count 5 10", "count 20 10", "count 60 10", "count 65 10", "size 64 5", "size 64 10"}
		if !slices.Contains(usedForTheSettings, strings.Join([]string{row[0], row[3], row[4]}, " ")) {
			checks = append(checks, distance)
		}
	}
	says(t, "figure2", "Over the %d points with ten folds, the mean distance from the published curves is %.1f", len(distances), stat.Mean(distances, nil))
	says(t, "figure2", "Over the %d that were not used to find the settings, it is %.1f", len(checks), stat.Mean(checks, nil))
	says(t, "figure2", "The %d points above 20 vertices have only the first three folds, and lie %.1f points", len(threeFold), stat.Mean(threeFold, nil))
	says(t, "figure2", "Just one lies outside the published band: %s.", strings.Join(outside, "; "))
	says(t, "figure2", "All %d points have been run", len(numbers.Rows))
	says(t, "figure2", "up to %s vertices, every series converged", numbers.Rows[len(numbers.Rows)-1][4])
	says(t, "figure2", "the lowest loss gives %.1f points less", stat.Mean(byLoss, nil))
	says(t, "figure2", "The last epoch gives %.1f points more", stat.Mean(last, nil))
}
