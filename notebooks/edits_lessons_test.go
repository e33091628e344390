//go:build notebooks

package notebooks

import (
	"fmt"
	"math"
	"os"
)

// regular is a graph in which every vertex has one degree, so that its numbers are known in closed form.
type regular struct {
	code          string
	order, degree float64
}

// regularPair has the numbers that the lessons must show for two such graphs.
type regularPair struct{ g, h regular }

// Between them these have every size from 1 to 8, and a graph with no edges on each side.
var regularPairs = []regularPair{
	{regular{"course.Path(1)", 1, 0}, regular{"course.Complete(8)", 8, 7}},
	{regular{"course.Cycle(5)", 5, 2}, regular{"course.Complete(3)", 3, 2}},
	{regular{"course.Cycle(8)", 8, 2}, regular{"course.Cycle(7)", 7, 2}},
	{regular{"course.Complete(4)", 4, 3}, regular{"course.Path(2)", 2, 1}},
	{regular{"course.Cycle(6)", 6, 2}, regular{"course.Path(1)", 1, 0}},
}

func (p regularPair) vertices() float64 { return p.g.order * p.h.order }
func (p regularPair) growth() float64   { return p.g.degree * p.h.degree }

// lastName is the name of the product graph's last vertex, as a picture's own line of text.
func (p regularPair) lastName() string {
	return fmt.Sprintf("\n%c%v\n", 'a'+rune(p.g.order)-1, p.h.order)
}

func (p regularPair) edit(shows ...string) edit {
	graphs := p.g.code + ", " + p.h.code
	return edit{name: graphs, change: []string{"course.G, course.H", graphs}, shows: shows}
}

// withLambda is the edit of a lesson's λ on a 5-cycle and a triangle, whose limit is 1/4.
func withLambda(lambda string, shows ...string) edit {
	e := regularPairs[1].edit(shows...)
	e.name, e.change = "λ = "+lambda, append(e.change, "const lambda = 0.2", "const lambda = "+lambda)
	e.hides = []string{"λ = 0.2,", "λ = 0.2 "}
	return e
}

func (e edit) running(cells ...string) edit {
	e.runs = cells
	return e
}

func (e edit) refusing(message string) edit {
	e.refuses = message
	return e
}

// The lessons on a pair of graphs.
func init() {
	for _, p := range regularPairs {
		n, rho := p.vertices(), p.growth()
		invite("01-counting-walks.ipynb", p.edit(p.lastName(),
			fmt.Sprintf("%.10g walks of length 6", p.g.order*math.Pow(p.g.degree, 6)),
			fmt.Sprintf("1 | %v | %v | %v | %v", p.g.order*p.g.degree, p.h.order*p.h.degree, n*rho, n+n*rho),
		).running("course.G, course.H", "power.Pow", "course.Wander", "product.Kronecker", "CountWalks"))

		invite("02-infinitely-many-walks.ipynb", p.edit(
			fmt.Sprintf("the closed form is %.6g\n", n/(1-0.2*rho)),
			fmt.Sprintf("G × H | %v | %[1]v | %[1]v", rho),
			fmt.Sprintf("%v + %vλ", n, n*rho),
			fmt.Sprintf("Uniform distributions give %.4g.", 1/n/(1-0.2*rho)),
		).running("course.G, course.H", "average degree", "nb.Slider", "DrawClosedForm", "rival", "Probabilistic"))

		// With a similarity of 1 throughout, the weighted kernel has the same closed form.
		four := p.edit(p.lastName(), "z, which adds up to "+fmt.Sprintf("%.4g", n+0.2*n*rho),
			"Proposition 1 differ by 0.", "ends as “converged”", fmt.Sprintf("The direct solve gives %.6g.", n/(1-0.2*rho)))
		four.change = append(four.change, similarities, "1")
		invite("04-the-fixed-point.ipynb", four.running("course.G, course.H", "var Z", "var S", "program.Loop"))

		five := p.edit(fmt.Sprintf("dk/dλ = %.7g.", n*rho/(1-0.2*rho)/(1-0.2*rho)), "24 unrolled", "G, with one-way edges")
		five.change = append(five.change, similarities, "1")
		invite("05-the-implicit-gradient.ipynb", five.running("course.G, course.H", "FiniteDifferences", "oneWay"))
	}

	const noSum = "λ must be below 0.25"
	onLambda := []string{"course.G, course.H", "Probabilistic"}
	invite("02-infinitely-many-walks.ipynb",
		withLambda("0.1", "At λ = 0.1,", "the closed form is 25\n", "below the limit 1/ρ = 0.25").running(onLambda...),
		withLambda("0.25", "the closed form has no value", "at the limit").running(onLambda...).refusing(noSum),
		withLambda("1", "At λ = 1,", "the closed form is −5\n", "past the limit").running(onLambda...).refusing(noSum),
		edit{name: "other complete graphs", change: []string{"[]int{4, 5}", "[]int{1, 8}"}, shows: []string{"K1 with", "K8 with", "below 0.0204082"}},
		edit{name: "another rival", change: []string{"G: course.Cycle(4)", "G: course.Complete(8)"}, shows: []string{"\nh\n", "0.0909 | "}},
	)
	invite("04-the-fixed-point.ipynb",
		withLambda("0.25", "at the limit", "adds up to 195\n").running("course.G, course.H"),
		withLambda("2", "past the limit", "ends as “diverged”", "That is no kernel value").running("course.G, course.H", "program.Loop"),
	)
	atItsLimit := withLambda("0.25")
	atItsLimit.change = append(atItsLimit.change, similarities, "1")
	invite("05-the-implicit-gradient.ipynb",
		atItsLimit.running("course.G, course.H", "oneWay").refusing(noSum),
		edit{
			name: "one limit in every cell", change: []string{"const lambda = 0.2", "const lambda = 0.4"}, // past that of G × H, but not of W
			runs: []string{"course.G, course.H", "oneWay"}, shows: []string{"At λ = 0.4, Theorem 1", "G, with one-way edges"},
		},
		edit{
			name: "an answer that panics", change: []string{"return nil", "var x mat.Dense\n\tx.Mul(q, m)\n\treturn &x"},
			shows: []string{"Your function failed: mat: dimension mismatch", "Line 3 ]]"},
		},
		edit{
			name: "λ past the limit", change: []string{"const lambda = 0.2", "const lambda = 2"}, hides: []string{"Theorem 1 gives"},
			runs: []string{"course.G, course.H", "FiniteDifferences"}, refuses: "the series diverges at λ = 2",
			shows: []string{"declarations were not kept", "dk/dH at λ = 0.2"},
		},
		edit{
			name: "λ past the limit, declared apart", change: []string{"const lambda = 0.2", "const lambda = 3"}, hides: []string{"implicit"},
			runs: []string{"FiniteDifferences"}, refuses: "the series diverges at λ = 3",
		},
	)
}

const similarities = "0.9, 0.2, 0.5, 0.9, 0.2, 0.5, 0.3, 1, 0.3, 0.1, 0.4, 0.8"

// The lessons on datasets.
func init() {
	invite("00-start.ipynb",
		edit{
			name: "one epoch of the smallest model", change: []string{"HiddenGraphs: 64, HiddenVertices: 5, Epochs: 150", "HiddenGraphs: 2, HiddenVertices: 2, Epochs: 1"},
			shows: []string{"Epoch 1 of 1 ", "preset paper and λ = 0.1."},
		},
		edit{name: "λ past the limit", change: []string{"Lambda: 0.1", "Lambda: 2", "Epochs: 150", "Epochs: 2"}, shows: []string{"λ = 2.", "% diverged"}},
		edit{
			name: "another dataset, with no λ", change: []string{
				"import (", "import (\n\t\"github.com/grwnn/grwnn/notebooks/course\"", "catalog.MUTAG()", "course.PlantedMotif(60, 0)",
				"Lambda: 0.1, ", "", "Epochs: 150", "Epochs: 3",
			},
			runs: []string{"dataset.Stats", "grwnn.Fit"}, shows: []string{"planted motif has 60 graphs", "of 6 test graphs", "preset auto and λ = 0.8."},
		},
	)
	invite("00-start.ipynb", edit{
		name: "a regression", change: []string{"catalog.MUTAG()", `func() *data.Dataset {
			d := catalog.MUTAG()
			d.Classes, d.ClassNames = nil, nil
			for _, g := range d.Graphs {
				d.Values = append(d.Values, float64(g.Size())/10)
			}
			return d
		}()`, "Epochs: 150", "Epochs: 3"},
		shows: []string{"with values from 1 to 3.3", "It has R² = "}, hides: []string{"classes", "right"},
	})
	if os.Getenv("GRWNN_DATA") != "" { // no test downloads
		invite("00-start.ipynb", edit{
			name: "ENZYMES", change: []string{"catalog.MUTAG()", `nb.Must(catalog.Open(nb.Context(), "ENZYMES", data.ReadOptions{}))`, "Epochs: 150", "Epochs: 1"},
			shows: []string{"ENZYMES has 600 graphs", "6 classes", "of 60 test graphs"},
		})
	}
	invite("03-the-kernel-at-work.ipynb",
		edit{
			name: "another dataset", change: []string{"catalog.MUTAG()", "course.PlantedMotif(60, 0)", "const lambda = 0.1", "const lambda = 0.05"},
			shows: []string{"these 60 graphs", "class motif", "raw, at λ = 0.05", "40 | 820"}, hides: []string{"mutagenic", "80 | ", "\nC\nC\n"},
		},
		edit{
			name: "λ past the limit", change: []string{"const lambda = 0.1", "const lambda = 0.2"},
			runs: []string{"raw, at λ"}, refuses: "diverges at λ = 0.2: λ must be below 0.1386",
		},
	)
	afterTraining := []string{"grwnn.Afresh", "nb.Pick", "WithoutTop"}
	invite("06-hidden-graphs.ipynb",
		edit{
			name: "few epochs and hidden graphs", change: []string{"HiddenGraphs: 16, Lambda: 0.1, Epochs: 150", `HiddenGraphs: 2, HiddenVertices: 8, Edges: "sigmoid", Lambda: 0.02, Epochs: 7`},
			runs: afterTraining, shows: []string{"In 7 epochs", "λ = 0.02 ", "H2", "The solve: converged.", "random atoms"}, hides: []string{"H3", "diverged"},
		},
		edit{
			name: "λ past the limit", change: []string{"Lambda: 0.1, Epochs: 150", "Lambda: 2, Epochs: 2"},
			runs: afterTraining, shows: []string{"λ = 2 ", "% diverged", "The solve: diverged.", "no answer to compare with"},
		},
		edit{
			name: "fewer motifs and seeds", change: []string{"PlantedMotif(200, 0)", "PlantedMotif(40, 1)", "Lambda: 0.05, Epochs: 100", "Lambda: 2, Epochs: 2", "range 5", "range 2"},
			runs: []string{"DrawPlanted", "bestMatch"}, shows: []string{"E, seed 1", "λ = 2.", "Seed 1: Of the pairs"}, hides: []string{"seed 2"},
		},
	)
	invite("07-what-long-walks-buy.ipynb",
		edit{name: "the smallest cycles", change: []string{"DrawMarkedCycles(5)", "DrawMarkedCycles(1)"}, shows: []string{"\nY\n"}},
		edit{name: "longer walks", change: []string{"longest = 8", "longest = 10"}, shows: []string{"l = 10", "\n10 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | "}},
		edit{name: "other λ and lengths", change: []string{"{0.05, 0.2, 0.5}", "{0.3}", "largest = 30", "largest = 8"}, shows: []string{"λ = 0.3"}, hides: []string{"\n30\n"}},
		edit{name: "λ past the limit", change: []string{"{0.05, 0.2, 0.5}", "{0.9}"}, refuses: "the series diverges at λ = 0.9"},
		edit{name: "a smaller shift", change: []string{"const shift = 10", "const shift = 3"}, shows: []string{"a shift of 3"}, hides: []string{"a shift of 10"}},
		edit{
			name: "other models", change: []string{`"rwnn6"`, `"rwnn1"`, "Lambda: 0.8", "Lambda: 9", "[]int{5, 8, 32}", "[]int{4}", "Epochs: 400", "Epochs: 2"},
			shows: []string{"model | n = 4", "rwnn1 with", "λ = 9 | ", "grwnn, n = 4: Of the pairs"},
		},
	)
}
