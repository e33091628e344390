package jupyter

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/cache"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

type timedCell struct {
	Source                string
	Seconds, FirstPicture float64
}

// trains knows a cell that trains by the calls below its %%.
var trains = regexp.MustCompile(`(?s)%%\n.*\b(Fit|train\w*|[cC]rossValidate|Classify|Progress)\(`)

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkCells times every cell of every notebook, from the request to the cell's end, with warm
// caches. Go compiles and links each cell anew, as after an edit. Each notebook has a new kernel,
// which first times three cells that only print. The ratios are to the median of those.
func BenchmarkCells(b *testing.B) {
	Must(Setup(b.Context(), false, os.Stderr))(b)
	EmptyCache(b)
	j := Must(Setup(b.Context(), false, io.Discard))(b)
	var printing, others []float64
	var firstCurve float64
	for _, name := range notebooksIn(j.Notebooks) {
		b.Run(strings.TrimSuffix(name, ".ipynb"), func(b *testing.B) {
			cmd := j.command(b.Context(), "time_cells", filepath.Join(j.Notebooks, name), Must(cache.Path(programs.Folder))(b))
			cmd.Env = append(cmd.Env, "PYTHONPATH="+Must(filepath.Abs("testdata"))(b), "PYTHONDONTWRITEBYTECODE=1")
			cmd.Dir, cmd.Stderr = b.TempDir(), os.Stderr
			var timed struct{ Printing, Cells []timedCell }
			Must(0, json.Unmarshal(Must(cmd.Output())(b), &timed))(b)
			for _, cell := range timed.Printing {
				printing = append(printing, cell.Seconds)
			}
			var line []string
			for _, cell := range timed.Cells {
				if !trains.MatchString(cell.Source) {
					others = append(others, cell.Seconds)
					line = append(line, fmt.Sprintf("%.2f", cell.Seconds))
					continue
				}
				line = append(line, fmt.Sprintf("(%.2f)", cell.Seconds))
				if name == StartNotebook && firstCurve == 0 {
					firstCurve = cell.FirstPicture
				}
			}
			b.Log("seconds of each cell, in brackets if it trains:", line)
		})
	}
	if len(others) == 0 {
		b.Fatal("no cell was timed")
	}
	unit := median(printing)
	fmt.Printf("A cell that only prints takes %.2f s. Of %d cells that do not train:\n", unit, len(others))
	fmt.Printf("  the median takes %.2f s, %.1f times that\n", median(others), median(others)/unit)
	fmt.Printf("  the slowest takes %.2f s, %.1f times that\n", slices.Max(others), slices.Max(others)/unit)
	if firstCurve > 0 {
		fmt.Printf("The start page's first curve shows after %.2f s, %.1f times that.\n", firstCurve, firstCurve/unit)
	}
}

// BenchmarkCompletion times completion and help in a new kernel, from five seconds after its start.
func BenchmarkCompletion(b *testing.B) {
	requests := []request{
		atCaret("complete", "catalog.MU‸", "MUTAG"),
		atCaret("complete", "s := grwnn.Settings{Epo‸", "Epochs"),
		{Kind: "execute", Code: "var d = catalog.MUTAG()"},
		atCaret("complete", "nb.Show(d.Gra‸", "Graphs"),
		atCaret("complete", "func f(b nn.Batch) { graph.Ad‸", "Add"),
		atCaret("complete", "tw‸", ""),
		atCaret("inspect", "experiment.CrossValidate(‸", "func experiment.CrossValidate"),
	}
	requests[0].Pause = 5
	for i, answer := range ask(b, Must(Setup(b.Context(), true, os.Stderr))(b), requests) {
		fmt.Printf("%.2f s to %s %s\n", answer.Seconds, requests[i].Kind, requests[i].Code)
	}
}
