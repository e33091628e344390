//go:build install

package outside

import (
	"flag"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

var (
	earlier = flag.String("against", "be1f31a", "the commit to compare with")
	dataset = flag.String("dataset", "ENZYMES", "the dataset to train on")
)

// BenchmarkEpoch builds one program against an earlier commit and against the working tree, runs the two
// in turn, and reports the median time of an epoch under each.
func BenchmarkEpoch(b *testing.B) {
	source := b.TempDir()
	archive := filepath.Join(b.TempDir(), "source.tar")
	call(b, "../..", "git", "archive", "--output", archive, *earlier)
	call(b, source, "tar", "-xf", archive)
	then, now := userModule(b, "epoch", source), userModule(b, "epoch", "../..")
	call(b, then, "go", "build")
	call(b, now, "go", "build")
	b.Setenv("GRWNN_KEEP_MEMORY", "1") // as the command does

	for _, name := range strings.Fields("grwnn/paper grwnn/auto rwnn2/paper gin/paper graphsage/paper dgcnn/paper gcn/paper gine/paper") {
		b.Run(name, func(b *testing.B) {
			model, preset, _ := strings.Cut(name, "/")
			seconds := func(folder string) float64 {
				return Must(strconv.ParseFloat(call(b, ".", filepath.Join(folder, "epoch"), *dataset, model, preset), 64))(b)
			}
			var before, after []float64
			for b.Loop() {
				before = append(before, seconds(then))
				after = append(after, seconds(now))
			}
			b.ReportMetric(1000*median(before), "ms-then")
			b.ReportMetric(1000*median(after), "ms-now")
			b.ReportMetric(median(after)/median(before), "now/then")
		})
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
