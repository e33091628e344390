package kernel_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// edge reads a graph of one edge, with this table of its vertices a and b.
func edge(t *testing.T, vertices string) []*data.Graph {
	files := fstest.MapFS{"edges.csv": {Data: []byte("source,target\na,b\n")}, "nodes.csv": {Data: []byte(vertices)}}
	return Must(data.Read(t.Context(), files, data.ReadOptions{}))(t).Graphs
}

func TestLabelsMatchByTheirSpellingOnBothSides(t *testing.T) {
	numbered := Complete(2, 0)
	numbered.Labels = [][]int{{17, 35}}
	o := kernel.Options{Lambda: 0.25, Labelled: true}
	for name, c := range map[string]struct {
		g, h []*data.Graph
		want float64
	}{
		"numbers and text": {[]*data.Graph{numbered}, edge(t, "id,label\na,35\nb,17.0\n"), 2 / 0.75},
		"other categories": {edge(t, "id,kind\na,C\nb,N\n"), edge(t, "id,kind,mass\na,N,1.5\nb,O,2.5\n"), 1},
		"other order":      {edge(t, "id,kind,tag\na,C,x\nb,N,y\n"), edge(t, "id,Tag,kind\na,x,C\nb,y,N\n"), 2 / 0.75},
	} {
		got := []float64{
			Must(kernel.Matrix(t.Context(), c.g, c.h, o))(t).At(0, 0), Must(kernel.Matrix(t.Context(), c.h, c.g, o))(t).At(0, 0),
			Must(kernel.Matrix(t.Context(), slices.Concat(c.g, c.h), nil, o))(t).At(0, 1), Must(kernel.Exact(c.g[0], c.h[0], o))(t).Value,
			Must(kernel.Normalised(t.Context(), c.g, c.h, o))(t).At(0, 0) * 2 / 0.75,
		}
		Near(t, name, got, slices.Repeat([]float64{c.want}, len(got)), 1e-12)
	}
	fewer, more := edge(t, "id,kind\na,C\nb,C\n"), edge(t, "id,kind,side\na,C,left\nb,C,right\n")
	for _, sides := range [][2][]*data.Graph{{fewer, more}, {more, fewer}} {
		if _, err := kernel.Normalised(t.Context(), sides[0], sides[1], o); err == nil || !strings.Contains(err.Error(), `"side"`) {
			t.Errorf("got %v, want the column's name", err)
		}
	}
}

func TestALabelledProductHasTheLimitOfTheFormedOne(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 7))
	for _, directed := range []bool{false, true} {
		g := RandomGraph(random, 9, 0.6, directed, true)
		g.Labels = [][]int{{0, 1, 0, 1, 0, 1, 0, 1, 0}, {0, 0, 0, 0, 0, 1, 1, 1, 1}}
		o := kernel.Options{Lambda: 100, Labelled: true}
		_, err := kernel.Matrix(t.Context(), []*data.Graph{g}, nil, o)
		divergence, diverges := errors.AsType[*kernel.DivergenceError](err)
		if !diverges {
			t.Fatal(err)
		}
		Near(t, fmt.Sprint("directed: ", directed), []float64{divergence.Limit}, []float64{1 / Must(kernel.Product(g, g, o))(t).SpectralRadius()}, 1e-9)
	}
}

func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestAKernelAllocatesLittleBesideItsResult(t *testing.T) {
	// The product of K100 with itself has 10,000 vertices and 49 million edges.
	dense := Complete(100, 0)
	dense.Labels = [][]int{make([]int, 100)}
	if bytes := allocated(func() {
		m := Must(kernel.Matrix(t.Context(), []*data.Graph{dense}, nil, kernel.Options{Lambda: 1e-6, Labelled: true}))(t)
		Near(t, "K100", m.RawRowView(0), []float64{1e4 / (1 - 99*99e-6)}, 1e-12)
	}); bytes > 4e6 {
		t.Errorf("%g bytes for one value", bytes)
	}
	many := slices.Repeat([]*data.Graph{Complete(3, 0)}, 1500)
	if bytes := allocated(func() {
		m := Must(kernel.Matrix(t.Context(), many, nil, kernel.Options{Lambda: 0.01}))(t)
		Near(t, "triangles", []float64{m.At(0, 0), m.At(1499, 700)}, []float64{9 / 0.96, 9 / 0.96}, 1e-12)
	}); bytes > 1.7*8*1500*1500 {
		t.Errorf("%g bytes for a matrix of %d", bytes, 8*1500*1500)
	}
}

func TestAGraphsNormalisedKernelWithItselfIsExactlyOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	var graphs []*data.Graph
	for range 20 {
		graphs = append(graphs, RandomGraph(random, 7, 0.5, false, true))
	}
	m := Must(kernel.Normalised(t.Context(), graphs, nil, kernel.Options{Lambda: 0.001}))(t)
	for i := range graphs {
		if m.At(i, i) != 1 {
			t.Errorf("graph %d has %v", i, m.At(i, i))
		}
	}
}
