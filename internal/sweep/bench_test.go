package sweep

import (
	"slices"
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// BenchmarkTenFolds reports the time of ten folds at once over that of the same runs in a row, each of
// which uses all cores. Only the command's workers, being new processes, are timed with their compiling.
func BenchmarkTenFolds(b *testing.B) {
	EmptyCache(b)
	s := sweepOn(b, Must(catalog.Open(b.Context(), "ENZYMES", data.ReadOptions{}))(b))
	timed := func(runs ...Run) time.Duration {
		start := time.Now()
		compute(b, s, runs...)
		return time.Since(start)
	}
	timed(runsOf(b, s, grwnn.Settings{Epochs: 10})...)
	compare := func(processes bool, epochs int) func(*testing.B) {
		return func(b *testing.B) {
			s.Processes = processes
			runs := runsOf(b, s, slices.Repeat([]grwnn.Settings{{Epochs: epochs}}, 10)...)
			var atOnce, inARow time.Duration
			for b.Loop() {
				for i, run := range runs {
					if i == len(runs)/2 { // in the middle, so that a drift of the machine's speed cancels
						atOnce += timed(runs...)
					}
					inARow += timed(run)
				}
			}
			b.ReportMetric(atOnce.Seconds()/inARow.Seconds(), "at-once/in-a-row")
		}
	}
	b.Run("command", compare(true, 100))
	b.Run("library", compare(false, 10))
}
