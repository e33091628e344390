package batch

import (
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestRandomBatchesShareFewShapes(t *testing.T) {
	p, random, shapes := NewPacker(catalog.MUTAG().Graphs, nil, 64, dtypes.Float32), rand.New(rand.NewPCG(1, 1)), map[[2]int]bool{}
	for range 1000 {
		picked := random.Perm(188)[:64]
		rows, chunks := p.capacity(picked)
		if need, _ := p.need(picked); rows <= need || float64(rows) > 1.6*float64(need) || rows%Block != 0 {
			t.Fatalf("%d rows for %d vertices", rows, need)
		}
		shapes[[2]int{rows, chunks}] = true
	}
	if len(shapes) > 2 {
		t.Error(shapes)
	}
}

func TestAHubDoesNotWidenEveryRow(t *testing.T) {
	var edges []data.Edge
	for v := range 3000 {
		edges = append(edges, data.Edge{From: 3000, To: v})
	}
	entries := 0
	for _, tensor := range NewPacker([]*data.Graph{Must(data.NewGraph(3001, edges))(t)}, nil, 1, dtypes.Float32).Pack([]int{0})[4:] { // the adjacency
		entries += tensor.Size()
	}
	if entries > 3*3001 {
		t.Errorf("%d entries for 3000 edges", entries)
	}
}
