package grwnn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/dtypes"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/baseline"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/train"
)

// family is the defaults of a model, and the JSON names of the settings that it reads.
type family struct {
	defaults Settings
	reads    string
}

const (
	trainingSettings = "width dropout epochs batch learning_rate patience choose_by stop_after "
	hiddenSettings   = trainingSettings + "lambda hidden_graphs hidden_vertices min_hidden_vertices edges solver tolerance max_iterations backward_solve "
)

func withHiddenGraphs(count int, edges string, dropout, rate float64) Settings {
	return Settings{
		HiddenGraphs: count, HiddenVertices: 5, Edges: edges, Width: 32, Dropout: dropout, Batch: 64, LearningRate: rate,
		Solver: fixedpoint.Iteration, Tolerance: fixedpoint.DefaultTolerance, MaxIterations: fixedpoint.DefaultMaxIterations,
	}
}

// Each baseline's defaults are one point of its published grid.
var families = map[string]family{
	"grwnn":       {withHiddenGraphs(64, "relu-tanh", 0, 1e-3), hiddenSettings + "mlp probabilistic"},
	"grwnn-fixed": {withHiddenGraphs(64, "relu-tanh", 0, 1e-3), hiddenSettings + "mlp probabilistic"},
	"rwnn":        {withHiddenGraphs(16, "relu", 0.2, 0.01), hiddenSettings},
	"gin":         {Settings{Layers: 4, Width: 32, Aggregation: "sum", Batch: 32, LearningRate: 0.01}, trainingSettings + "layers aggregation learn_epsilon"},
	"graphsage":   {Settings{Layers: 3, Width: 32, Aggregation: "sum", Batch: 32, LearningRate: 1e-3}, trainingSettings + "layers aggregation"},
	"dgcnn":       {Settings{Layers: 3, Width: 32, Quantile: 0.6, Dropout: 0.5, Batch: 50, LearningRate: 1e-4}, trainingSettings + "layers quantile"},
	"diffpool":    {Settings{Layers: 3, Width: 64, Batch: 8, LearningRate: 1e-3}, trainingSettings + "layers"},
	"ecc":         {Settings{Layers: 3, Width: 32, Dropout: 0.05, Batch: 32, LearningRate: 0.1}, trainingSettings + "layers"},
	"sp":          {reads: "c"},
	"gr":          {reads: "c"},
	"wl":          {reads: "c layers"},
	"rw":          {reads: "c lambda"},
}

const modelNames = "grwnn, grwnn-fixed, one of rwnn1 to rwnn99, gin, graphsage, dgcnn, diffpool, ecc, sp, gr, wl or rw"

var rwnnName = regexp.MustCompile(`^rwnn[1-9][0-9]?$`)

// steps returns p for a p-step RWNN, and otherwise 0.
func (s Settings) steps() int {
	if !rwnnName.MatchString(s.Model) {
		return 0
	}
	p, _ := strconv.Atoi(s.Model[len("rwnn"):]) // the pattern has matched
	return p
}

func (s Settings) family() (f family, known bool) {
	if s.steps() > 0 {
		return families["rwnn"], true
	}
	f, known = families[s.Model]
	return f, known && s.Model != "rwnn"
}

func (s Settings) reads(name string) bool {
	f, _ := s.family()
	return slices.Contains(strings.Fields("model preset seed "+f.reads), name)
}

func (s Settings) isKernel() bool { return s.reads("c") }

// maxClusters bounds DiffPool's first pooled graph, whose cost is cubic.
const maxClusters = 128

// pooledSize returns the number of vertices to which DGCNN or DiffPool reduces every graph.
func (s Settings) pooledSize(graphs []*data.Graph, train []int) int {
	var orders []int
	for _, i := range train {
		orders = append(orders, graphs[i].Order())
	}
	slices.Sort(orders)
	switch s.Model {
	case "dgcnn":
		return max(baseline.LeastKept, orders[int(math.Ceil(s.Quantile*float64(len(orders))))-1])
	case "diffpool":
		return min(maxClusters, (slices.Max(orders)+3)/4)
	}
	return 0
}

// network returns the architecture of a neural model.
func (m *Model) network() train.Model {
	s, features, classes := m.Settings, m.Encoding.Width(), len(m.ClassNames)
	plain := baseline.Shape{Features: features, Classes: classes, Layers: s.Layers, Width: s.Width, Dropout: s.Dropout}
	switch s.Model {
	case "gin":
		return baseline.GIN{Shape: plain, LearnEpsilon: s.LearnEpsilon, Readout: s.Aggregation}
	case "graphsage":
		return baseline.GraphSAGE{Shape: plain, Aggregation: s.Aggregation}
	case "dgcnn":
		return baseline.DGCNN{Shape: plain, Kept: m.pooled}
	case "diffpool":
		return baseline.DiffPool{Shape: plain, Clusters: m.pooled}
	case "ecc":
		return baseline.ECC{Shape: plain}
	}
	shape := network.Shape{
		Features: features, Classes: classes, Width: s.Width, Edges: s.Edges, Dropout: s.Dropout,
		HiddenGraphs: s.HiddenGraphs, MinVertices: cmp.Or(s.MinHiddenVertices, s.HiddenVertices), MaxVertices: s.HiddenVertices,
	}
	if s.steps() > 0 {
		return network.RWNN{Shape: shape, Steps: s.steps()}
	}
	return network.GRWNN{
		OneHot: m.Encoding.Attributes == 0 && len(m.Encoding.Labels) == 1,
		Shape:  shape, MLP: s.MLP, Fixed: s.Model == "grwnn-fixed", Probabilistic: s.Probabilistic,
		Solver: fixedpoint.Settings{Method: s.Solver, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, BackwardSolve: s.BackwardSolve},
	}
}

// packer encodes the graphs for a neural model. Vertices may be merged unless each needs its own row.
func (m *Model) packer(ctx context.Context, graphs []*data.Graph, ownRows bool) (*batch.Packer, error) {
	features, coarse := make([][]float32, len(graphs)), []batch.Coarsening{}
	for i, g := range graphs {
		var err error
		if features[i], err = m.Encoding.Encode(g); err == nil && m.Settings.Model == "ecc" {
			coarse = append(coarse, batch.Coarsening{})
			coarse[i], err = baseline.Coarsen(g)
		}
		if err != nil {
			return nil, fmt.Errorf("graph %q does not fit the model: %w", g.Name, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	pack := batch.NewPacker
	if _, geometric := m.network().(network.GRWNN); geometric && !ownRows {
		pack = batch.NewMergingPacker
	}
	packer := pack(graphs, features, min(m.Settings.Batch, len(graphs)), dtypes.Float32)
	if len(coarse) > 0 {
		packer.AddCoarse(coarse)
	}
	return packer, nil
}
