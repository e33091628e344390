package course

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/plots"
)

// shapes has five kinds of graph of n vertices.
func shapes(n int) []*data.Graph {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	return []*data.Graph{Path(n), Cycle(n), Complete(n), Graph(n, nil), Graph(n, [][2]int{{n - 1, random.IntN(n)}, {random.IntN(n), random.IntN(n)}})}
}

func TestAPairOfAnySizesIsDrawnWithItsOwnNames(t *testing.T) {
	for at := range 8 * 8 {
		n, c := 1+at/8, 1+at%8
		p := Pair{shapes(n)[at%5], shapes(c)[at/3%5]}
		product, s := p.Product(), p.Fill(0.5, 1)
		figure := p.DrawIterate([][]float64{p.Fill(1).RawMatrix().Data, p.Fill(1, 2).RawMatrix().Data}, 1)
		figure.Panels = append(figure.Panels, p.DrawG(Wander(p.G, 4)...), p.DrawH(), p.DrawKronecker("", product.Adjacency()))
		figure.Panels = append(figure.Panels, p.DrawWeights(s, must(kernel.Product(p.G, p.H, kernel.Options{Similarity: s}))).Panels...)
		figure.Columns = 3
		svg := string(must(figure.Encode("svg")))
		last := string(rune('a'+n-1)) + string(rune('0'+c))
		if !strings.Contains(svg, ">"+last+"<") || strings.Contains(svg, "NaN,") || strings.Contains(svg, ">"+string(rune('a'+n))+"<") {
			t.Errorf("%d and %d vertices: the pictures do not end at %s", n, c, last)
		}
	}
	if names := (Pair{G: Path(28)}).NamesG(); !slices.Equal(names[25:], []string{"z", "aa", "ab"}) {
		t.Error(names)
	}
}

func TestAWanderKeepsToTheEdges(t *testing.T) {
	if inG, inH := Wander(G, 4), Wander(H, 4); !slices.Equal(inG, []int{0, 1, 2, 3, 2}) || !slices.Equal(inH, []int{0, 1, 2, 1, 0}) {
		t.Error(inG, inH)
	}
	for n := 1; n <= 8; n++ {
		for _, g := range shapes(n) {
			walk := Wander(g, 6)
			if len(walk) != 1+6*min(1, g.Size()) {
				t.Errorf("the walk %v in a graph of %d edges", walk, g.Size())
			}
			for i := 1; i < len(walk); i++ {
				if g.Adjacency().At(walk[i-1], walk[i]) == 0 {
					t.Errorf("step %d of %v has no edge", i, walk)
				}
			}
		}
	}
}

func TestWalksAreCountedAsIfListed(t *testing.T) {
	for _, g := range append(shapes(5), G, Cycle(1), fromAdjacency(mat.NewDense(3, 3, []float64{0, 1, 0, 1, 1, 1, 1, 0, 0}))) {
		var all, forward [6]float64
		var extend func(from, at, length int, tottered bool)
		extend = func(from, at, length int, tottered bool) {
			all[length]++
			if !tottered {
				forward[length]++
			}
			for next := range g.Neighbours(at) {
				if length < 5 {
					extend(at, next, length+1, tottered || next == from)
				}
			}
		}
		for v := range g.Order() {
			extend(-1, v, 0, false)
		}
		for length := range all {
			if a, f := CountWalks(g, length); a != all[length] || f != forward[length] {
				t.Errorf("length %d: got %v and %v, want %v and %v", length, a, f, all[length], forward[length])
			}
		}
	}
}

func TestTheVerdictAgreesWithTheKernel(t *testing.T) {
	for _, p := range []Pair{{G, H}, {Cycle(5), Complete(3)}, {Complete(8), Path(7)}, {Path(1), H}} {
		limit := Limit(p.Product())
		for _, lambda := range Lambdas(limit, 0, 0.5, 0.9999, 1, 1.0001, 2) {
			_, err := kernel.Exact(p.G, p.H, kernel.Options{Lambda: lambda})
			if verdict := Verdict(lambda, limit); strings.Contains(verdict, "has a sum") != (err == nil) {
				t.Errorf("%s But the kernel says: %v", verdict, err)
			}
		}
	}
	if got := Lambdas(1.0/6, 0.5, 0.9999, 1); got[0] != 0.0833 || got[1] >= 1.0/6 || got[2] != 1.0/6 {
		t.Error(got)
	}
}

func TestFiniteDifferencesMeetTheExactGradient(t *testing.T) {
	options := kernel.Options{Lambda: 0.2, Similarity: someS}
	if got, want := must(Pair{G, H}.FiniteDifferences(options)), must(kernel.Exact(G, H, options)).ByHidden; !mat.EqualApprox(got, want, 1e-7) {
		t.Errorf("got\n%v\nwant\n%v", mat.Formatted(got), mat.Formatted(want))
	}
}

func TestHeatMapsShareOneScale(t *testing.T) {
	p := Pair{G, H}
	for _, panel := range OneScale(p.DrawTable("", p.Fill(1, 2)), p.DrawTable("", p.Fill(3, 7))).Panels {
		if got := panel.(plots.Heat).Range; got != [2]float64{1, 7} {
			t.Error(got)
		}
	}
}

func TestKernelPCADoesNotFlipAsLambdaGrows(t *testing.T) {
	mutag := catalog.MUTAG()
	var before [2][]float64
	for _, lambda := range Lambdas(math.Pow(mutag.Stats().SpectralRadius, -2), 0.1, 0.4, 0.7, 0.85, 0.93, 0.97, 0.99) {
		series := DrawPCA(must(kernel.Matrix(t.Context(), mutag.Graphs, nil, kernel.Options{Lambda: lambda})), mutag).Series
		now := [2][]float64{slices.Concat(series[0].X, series[1].X), slices.Concat(series[0].Y, series[1].Y)}
		for axis, earlier := range before {
			if earlier != nil && stat.Correlation(earlier, now[axis], nil) < 0.5 {
				t.Errorf("component %d turns round at λ = %v", axis+1, lambda)
			}
		}
		before = now
	}
}

func TestRidgeRegressionTellsThreeClassesApart(t *testing.T) {
	d := &data.Dataset{ClassNames: []string{"path", "cycle", "complete"}}
	for i := range 60 {
		d.Graphs, d.Classes = append(d.Graphs, shapes(5)[i%3]), append(d.Classes, i%3)
	}
	gram := must(kernel.Matrix(t.Context(), d.Graphs, nil, kernel.Options{Lambda: 0.05}))
	if mean, _ := Classify(Normalise(gram), d); mean != 1 || Commonest(d) != 1.0/3 {
		t.Error(mean, Commonest(d))
	}
}

func TestMilestonesEndAtTheLastEpoch(t *testing.T) {
	for last, want := range map[int][]int{0: {0}, 1: {0, 1}, 50: {0, 1, 2, 5, 10, 20, 50}, 150: {0, 1, 2, 5, 10, 20, 50, 100, 150}} {
		if got := Milestones(last); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
