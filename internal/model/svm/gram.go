package svm

import (
	"context"
	"fmt"
	"math"
	"sync"
	"weak"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
)

// MaxGraphs bounds a kernel matrix to 1.6 GB.
const MaxGraphs = 20_000

// gram is a kernel's values for all pairs of a dataset's graphs.
type gram struct {
	Features
	counts []Counts
	rows   [][]float32
}

// Features is a kernel scaled so that the same values of C suit every dataset.
type Features struct {
	Kernel
	// Scale multiplies the counts. Zero gives each graph's counts the length 1.
	Scale float64 `json:"scale,omitzero"`
}

func (f Features) scale(c Counts) {
	if length := floats.Norm(c.Values, 2); f.Scale == 0 && length > 0 {
		floats.Scale(1/length, c.Values)
	} else {
		floats.Scale(f.Scale, c.Values)
	}
}

func newGram(ctx context.Context, k Kernel, graphs []*data.Graph) (*gram, error) {
	m, squares := &gram{Features: Features{Kernel: k}}, 0.0
	for _, g := range graphs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		counts, whole := k.Count(g)
		if !whole {
			return nil, fmt.Errorf("at λ = %g the walks of graph %q have no sum: λ must be well below %g", k.Lambda, g.Name, math.Pow(g.SpectralRadius(), -2))
		}
		m.counts, squares = append(m.counts, counts), squares+counts.Dot(counts)
	}
	if k.Name == Walks { // nearly all that it knows of a graph is in the length
		m.Scale = math.Sqrt(float64(len(graphs)) / squares)
	}

	type posting struct {
		graph int
		value float64
	}
	having, sums := map[uint64][]posting{}, make([]float64, len(graphs))
	for i, counts := range m.counts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.scale(counts)
		for at, key := range counts.Keys {
			value := counts.Values[at]
			having[key] = append(having[key], posting{i, value})
			for _, other := range having[key] {
				sums[other.graph] += value * other.value
			}
		}
		m.rows = append(m.rows, make([]float32, len(graphs)))
		for j := range i + 1 {
			m.rows[i][j], m.rows[j][i], sums[j] = float32(sums[j]), float32(sums[j]), 0
		}
	}
	return m, nil
}

// grams holds the matrices of one dataset.
type grams struct {
	sync.Mutex
	digest string
	known  map[Kernel]*gram
}

// latest lets the folds of a cross-validation share their matrices, for as long as one of them runs.
var latest struct {
	sync.Mutex
	grams weak.Pointer[grams]
}

func gramsOf(d *data.Dataset) *grams {
	digest := d.Digest()
	latest.Lock()
	defer latest.Unlock()
	all := latest.grams.Value()
	if all == nil || all.digest != digest {
		all = &grams{digest: digest, known: map[Kernel]*gram{}}
		latest.grams = weak.Make(all)
	}
	return all
}

func (all *grams) get(ctx context.Context, k Kernel, graphs []*data.Graph) (m *gram, err error) {
	all.Lock()
	defer all.Unlock()
	if all.known[k] == nil {
		all.known[k], err = newGram(ctx, k, graphs)
	}
	return all.known[k], err
}
