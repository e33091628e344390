package experiment

import (
	"context"
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// BenchmarkTenFolds reports the time of ten folds at once over that of the same runs in a row, each of
// which uses all cores. Only the command's workers, being new processes, are timed with their compiling.
func BenchmarkTenFolds(b *testing.B) {
	EmptyCache(b)
	subject := Must(Load(b.Context(), "ENZYMES", data.ReadOptions{}))(b)
	timed := func(ctx context.Context, runs ...Run) time.Duration {
		start := time.Now()
		Must(Runner{Fresh: true}.Do(ctx, subject, runs))(b)
		return time.Since(start)
	}
	timed(b.Context(), Run{Settings: grwnn.Settings{Epochs: 10}})
	compare := func(ctx context.Context, epochs int) func(*testing.B) {
		return func(b *testing.B) {
			runs := repeated(grwnn.Settings{Epochs: epochs}, 10, 1)
			var atOnce, inARow time.Duration
			for b.Loop() {
				for i, run := range runs {
					if i == len(runs)/2 { // in the middle, so that a drift of the machine's speed cancels
						atOnce += timed(ctx, runs...)
					}
					inARow += timed(ctx, run)
				}
			}
			b.ReportMetric(atOnce.Seconds()/inARow.Seconds(), "at-once/in-a-row")
		}
	}
	b.Run("command", compare(worker.Allow(b.Context()), 100))
	b.Run("library", compare(b.Context(), 10))
}
