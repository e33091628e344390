package notebooks

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/notebooks/course"
)

// says fails unless the notebook's text holds the sentence with these computed values in it.
func says(t *testing.T, notebook, format string, values ...any) {
	t.Helper()
	text := string(Must(os.ReadFile(Must(filepath.Glob(notebook + "*.ipynb"))(t)[0]))(t))
	if want := fmt.Sprintf(format, values...); !strings.Contains(strings.ReplaceAll(text, `\\`, `\`), want) {
		t.Errorf("notebook %s does not say: %s", notebook, want)
	}
}

func TestTheNumbersOfTheRunningExample(t *testing.T) {
	g, h := course.G, course.H
	product, walks := Must(kernel.Product(g, h, kernel.Options{}))(t), Must(kernel.Walks(g, h, 5, kernel.Options{}))(t)
	stats := (&data.Dataset{Graphs: []*data.Graph{product}}).Stats()
	says(t, "01", "the %s walks from $c$ back to $c$", []string{3: "three"}[g.Degree(2)])
	says(t, "01", `$4 \cdot 3 = %v$ pairs of vertices. Length 1 counts each of the %d edges of $G \times H$ in both directions, which gives %v.`, walks[0], stats.Edges, walks[1])
	Near(t, "the counts about triple", []float64{math.Pow(walks[5]/walks[0], 0.2)}, []float64{3}, 0.05)
	says(t, "02", `$%v + 0.2 \cdot %v + 0.04 \cdot %v = %.2f$`, walks[0], walks[1], walks[2], walks[0]+0.2*walks[1]+0.04*walks[2])
	says(t, "02", `$\lambda < 1/%d$ is *guaranteed* to work, and the true limit is $1/%.3f = %.3f$`, stats.MaxDegree, stats.SpectralRadius, 1/stats.SpectralRadius)
	z, starts := Must(kernel.Exact(g, h, kernel.Options{Lambda: 0.2}))(t).Z, make([]float64, g.Order())
	for v := range starts {
		starts[v] = mat.Sum(z.RowView(v))
	}
	names := course.Pair{G: g, H: h}.NamesG()
	says(t, "02", "The hub $%s$ has the most, and the tail $%s$ the least.", names[floats.MaxIdx(starts)], names[floats.MinIdx(starts)])
	if rival := course.Cycle(4); rival.Order() != g.Order() || rival.Size() != g.Size() {
		t.Error("lesson 2's rival has other counts than G")
	}
	all, _ := course.CountWalks(g, 2)
	says(t, "03", "has %v walks of length 2", all)
	says(t, "04", `$c2$ has %d neighbours, so it gets $1 + 0.2 \cdot %[1]d = %.1[2]f$`, product.Degree(7), 1+0.2*float64(product.Degree(7)))
	says(t, "04", `With $\lambda\rho = 0.2$ it is %v.`, math.Ceil(math.Log(1e-4)/math.Log(0.2)))

	k4 := Must(kernel.Exact(course.Complete(4), course.Complete(4), kernel.Options{Lambda: 0.1}))(t)
	says(t, "02", "$16/(1 - %.1f) = %.0f$", k4.Radius, k4.Value)
	growth := 0.1 * math.Pow(course.Complete(5).SpectralRadius(), 2)
	says(t, "02", "$25/(1 - %.1f) = %.2f$, while each term is %.1[1]f times the last", growth, 25/(1-growth))
	says(t, "05", `every entry of $\mathbf z$ is %.0f.`, mat.Max(k4.Z))
}

func TestTheNumbersOfTheDatasets(t *testing.T) {
	mutag := catalog.MUTAG()
	negative := len(slices.DeleteFunc(slices.Clone(mutag.Classes), func(class int) bool { return mutag.ClassNames[class] == "1" }))
	says(t, "00", "%d molecules", len(mutag.Graphs))
	says(t, "00", "One test fold of %d molecules", len(Must(data.StratifiedFolds(mutag, 10, 0))(t).All[0].Test))
	says(t, "03", "The %d of class 1 cause mutations in a bacterium, and the %d of class −1 do not", len(mutag.Graphs)-negative, negative)
	says(t, "03", "The first %d rows and columns", negative)
	if mutag.ClassNames[slices.Index(course.MUTAGClasses, "mutagenic")] != "1" {
		t.Error("the lessons call the wrong class mutagenic")
	}
	if radius := course.PlantedMotif(100, 0).Stats().SpectralRadius; 0.05*radius*radius >= 1 {
		t.Error("lesson 3 suggests a λ past the limit of its other dataset")
	}
	enzymes, _ := catalog.Lookup("ENZYMES")
	says(t, "02", "The largest degree in the dataset ENZYMES is %d.", enzymes.MaxDegree)
	says(t, "02", "The paper uses $1/%.0f$", 1/enzymes.Lambda)
}

func TestTheNumbersOfTheMarkedCycles(t *testing.T) {
	lostAt := func(lambda float64) int {
		for n := 3; ; n++ {
			two, one := course.MarkedCycles(n)
			s := mat.NewDense(2*n, 2, nil)
			s.Apply(func(v, _ int, _ float64) float64 { return []float64{0.875, 1, 0.25}[two.Labels[0][v]] }, s)
			options := kernel.Options{Lambda: lambda, Similarity: s}
			if x, y := Must(kernel.Exact(two, course.Complete(2), options))(t), Must(kernel.Exact(one, course.Complete(2), options))(t); math.Abs(1-y.Value/x.Value) < 0x1p-24 {
				return n
			}
		}
	}
	says(t, "07", `float32 loses the difference at $n = %d$. With $\lambda = 0.5$, nearer the limit, that happens only at $n = %d$.`, lostAt(0.05), lostAt(0.5))
	says(t, "07", `$l > 24 \log 2 / \log 5 = %.1f$`, 24*math.Ln2/math.Log(5))
}
