package grwnn_test

import (
	"slices"
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/nn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// papers is the paper's model, as the example of package nn writes it.
type papers nn.Shape

func (m papers) Params() []nn.Param {
	return slices.Concat(
		nn.LinearParams("transform", m.Features, m.Width), nn.WalksParams("hidden", m.Width, m.HiddenGraphs, m.HiddenVertices),
		nn.LayerNormParams("norm", m.HiddenGraphs), nn.LinearParams("head", m.HiddenGraphs, 64), nn.LinearParams("output", 64, m.Outputs))
}

func (m papers) Forward(b nn.Batch) nn.Output {
	k := b.KernelByGraph(b.Walks("hidden", b.Linear("transform", b.Features())))
	return nn.Output{Logits: b.Linear("output", nn.ReLU(b.Linear("head", b.LayerNorm("norm", k))))}
}

// medianRatio times a and b in turn.
func medianRatio(a, b func() float64) float64 {
	var ratios []float64
	for range 5 {
		ratios = append(ratios, a()/b())
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

// BenchmarkOwnArchitecture gives an epoch of the paper's model written on nn, over that of the built-in one.
func BenchmarkOwnArchitecture(b *testing.B) {
	defaults := grwnn.Settings{HiddenGraphs: 64, HiddenVertices: 5, LearningRate: 1e-3}
	Must(0, grwnn.Register(grwnn.Family{Name: "papers", Defaults: defaults, Build: func(s nn.Shape) nn.Architecture { return papers(s) }}))(b)
	for name, epochs := range map[string]int{"ENZYMES": 15, "NCI1": 7, "DD": 3, "REDDIT-BINARY": 3} {
		b.Run(name, func(b *testing.B) {
			d := Must(catalog.Open(b.Context(), name, data.ReadOptions{}))(b)
			fold := Must(catalog.Folds(b.Context(), d))(b).All[0]
			epochOf := func(model string) func() float64 {
				return func() float64 {
					return Must(grwnn.Fit(b.Context(), d, fold, grwnn.Settings{Model: model, Epochs: epochs}, nil))(b).Report.Epochs.SecondsPerEpoch()
				}
			}
			for b.Loop() {
				b.ReportMetric(medianRatio(epochOf("papers"), epochOf("grwnn")), "own/built-in")
			}
		})
	}
}

// BenchmarkExplaining gives the time of explaining a graph of 100,000 vertices under the preset stacked, over that for 10,000.
func BenchmarkExplaining(b *testing.B) {
	m := Must(grwnn.Fit(b.Context(), mutag, fold, grwnn.Settings{Preset: "stacked", Epochs: 5}, nil))(b)
	explaining := func(n int) func() float64 {
		edges, labels := []data.Edge{}, make([]int, n)
		for v := range n {
			edges, labels[v] = append(edges, data.Edge{From: v, To: (v + 1) % n}, data.Edge{From: v, To: (v + v%2*5) % n}), v%3
		}
		g := Must(data.NewGraph(n, edges))(b)
		g.Labels = [][]int{labels}
		return func() float64 {
			start := time.Now()
			Must(m.Explain(b.Context(), g))(b)
			return time.Since(start).Seconds()
		}
	}
	for b.Loop() {
		b.ReportMetric(medianRatio(explaining(100_000), explaining(10_000)), "large/small")
	}
}
