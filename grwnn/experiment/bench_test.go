package experiment

import (
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// BenchmarkTenFolds reports the time of ten folds at once over that of the same runs in a row, each
// of which uses all cores. Compilation is left out of both.
func BenchmarkTenFolds(b *testing.B) {
	XLA(b)
	b.Setenv("GRWNN_CACHE", b.TempDir())
	subject, runs := Must(Load(b.Context(), "ENZYMES", data.ReadOptions{}))(b), repeated(grwnn.Settings{Epochs: 10}, 10, 1)
	timed := func(runs ...Run) time.Duration {
		start := time.Now()
		Must(Runner{Fresh: true}.Do(b.Context(), subject, runs))(b)
		return time.Since(start)
	}
	timed(runs[0])
	var atOnce, inARow time.Duration
	for b.Loop() {
		atOnce += timed(runs...)
		for _, run := range runs {
			inARow += timed(run)
		}
	}
	b.ReportMetric(atOnce.Seconds()/inARow.Seconds(), "at-once/in-a-row")
}
