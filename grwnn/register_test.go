package grwnn_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	families "github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// written is an architecture that is not comparable, as a user's may well be.
type written struct {
	params  []nn.Param
	forward func(b nn.Batch) nn.Output
}

func (w written) Params() []nn.Param           { return w.params }
func (w written) Forward(b nn.Batch) nn.Output { return w.forward(b) }

var registrations atomic.Int32

// register gives a family a new name, since a process keeps them all.
func register(t *testing.T, f grwnn.Family) grwnn.Settings {
	XLA(t)
	f.Name = fmt.Sprint("own-", registrations.Add(1))
	Must(0, grwnn.Register(f))(t)
	return grwnn.Settings{Model: f.Name}
}

// pooled is a linear map of each graph's mean features, after a change to them.
func pooled(change func(b nn.Batch, x *Node) *Node) func(nn.Shape) nn.Architecture {
	return func(s nn.Shape) nn.Architecture {
		return written{nn.LinearParams("output", s.Features, s.Outputs), func(b nn.Batch) nn.Output {
			return nn.Output{Logits: b.Linear("output", b.MeanPool(change(b, b.Features())))}
		}}
	}
}

// stacked has two layers of walks, the first of which can learn only through the second.
func stacked(s nn.Shape) nn.Architecture {
	params := slices.Concat(nn.WalksParams("first", s.Features, s.HiddenGraphs, s.HiddenVertices), nn.WalksParams("second", s.HiddenGraphs, s.HiddenGraphs, s.HiddenVertices),
		nn.BatchNormParams("norm", s.HiddenGraphs), nn.LinearParams("output", s.HiddenGraphs, s.Outputs))
	return written{params, func(b nn.Batch) nn.Output {
		first := b.KernelByVertex(b.Walks("first", b.Features()))
		second := b.KernelByGraph(b.Walks("second", Log1p(first)))
		return nn.Output{Logits: b.Linear("output", b.BatchNorm("norm", Log1p(second), b.GraphMask())), Embedding: b.SumPool(first)}
	}}
}

func TestAStackedArchitectureTrainsItsFirstLayerAndReportsItsSeries(t *testing.T) {
	s := register(t, grwnn.Family{Defaults: grwnn.Settings{HiddenGraphs: 4, Epochs: 20, Batch: 200}, Build: stacked})
	var untrained grwnn.Model
	m := Must(grwnn.Fit(t.Context(), mutag, fold, s, func(m *grwnn.Model) {
		if len(m.Report.Epochs) == 0 {
			untrained = *m
		}
	}))(t)
	last := m.Report.Epochs.Last()
	if last.Accuracy < 0.75 || last.Forward.Iterations < 4 || last.Backward.Iterations < 2 || m.Report.Trouble() != "" {
		t.Errorf("%+v", last)
	}
	before, after := Must(untrained.Predict(t.Context(), mutag.Graphs[0]))(t)[0], Must(m.Predict(t.Context(), mutag.Graphs[0]))(t)[0]
	if slices.Equal(before.Embedding, after.Embedding) || len(after.Notices) > 0 {
		t.Errorf("the first layer gave %+v before the training and %+v after it", before, after)
	}
	dense := Complete(60, 0)
	dense.Labels = [][]int{make([]int, 60)}
	if p := Must(m.Predict(t.Context(), dense))(t)[0]; p.Outcome != fixedpoint.Diverged || !(p.SafeLambda > 0 && p.SafeLambda < 1.0/59) {
		t.Errorf("%+v", p)
	}
}

func TestAnyChangeToTheCodeChangesTheFingerprint(t *testing.T) {
	table := func(last float32) func(nn.Batch, *Node) *Node { // too long for GoMLX to list its values
		return func(_ nn.Batch, x *Node) *Node {
			return Mul(x, ReduceAllSum(Const(x.Graph(), append(make([]float32, 99), last))))
		}
	}
	changes := map[string]func(b nn.Batch, x *Node) *Node{
		"nothing":       func(_ nn.Batch, x *Node) *Node { return x },
		"an operation":  func(_ nn.Batch, x *Node) *Node { return Tanh(x) },
		"a constant":    func(_ nn.Batch, x *Node) *Node { return MulScalar(x, 2) },
		"its value":     func(_ nn.Batch, x *Node) *Node { return MulScalar(x, 2.000001) },
		"an order":      func(b nn.Batch, x *Node) *Node { return Sub(x, b.SumNeighbours(x)) },
		"its reverse":   func(b nn.Batch, x *Node) *Node { return Sub(b.SumNeighbours(x), x) },
		"training only": func(b nn.Batch, x *Node) *Node { return b.Dropout(x, 0.5) },
		"a table":       table(1),
		"its entry":     table(2),
	}
	var change func(b nn.Batch, x *Node) *Node
	s := register(t, grwnn.Family{Build: pooled(func(b nn.Batch, x *Node) *Node { return change(b, x) })})
	resolved := Must(s.Resolve(mutag))(t)
	seen := map[string]string{}
	for name := range changes {
		change = changes[name]
		fingerprint := Must(families.Fingerprint(t.Context(), resolved, mutag))(t)
		if other, taken := seen[fingerprint]; taken || fingerprint != Must(families.Fingerprint(t.Context(), resolved, mutag))(t) {
			t.Errorf("the fingerprint of %q does not repeat, or is that of %q", name, other)
		}
		seen[fingerprint] = name
	}
}

func TestASavedModelKnowsThatItsCodeHasChanged(t *testing.T) {
	factor := 1.0
	s := register(t, grwnn.Family{Revision: 3, Defaults: grwnn.Settings{Epochs: 2, Batch: 200}, Build: pooled(func(_ nn.Batch, x *Node) *Node { return MulScalar(x, factor) })})
	m, name := Must(grwnn.Fit(t.Context(), mutag, fold, s, nil))(t), filepath.Join(t.TempDir(), "model.json")
	Must(0, m.Save(name))(t)
	predict := func(m *grwnn.Model) grwnn.Prediction { return Must(m.Predict(t.Context(), mutag.Graphs[0]))(t)[0] }
	if loaded := predict(Must(grwnn.Load(name))(t)); !slices.Equal(loaded.Answers[0].Probabilities, predict(m).Answers[0].Probabilities) || len(loaded.Notices) > 0 {
		t.Errorf("%+v", loaded)
	}

	factor = 1 + 1e-6 // another program for the same function
	if rebuilt := predict(Must(grwnn.Load(name))(t)); len(rebuilt.Notices) > 0 {
		t.Error(rebuilt.Notices)
	}
	factor = 5
	if _, err := Must(grwnn.Load(name))(t).Predict(t.Context(), mutag.Graphs[0]); !strings.Contains(fmt.Sprint(err), "has changed since it was trained") {
		t.Errorf("the changed code gives %v", err)
	}
	if again := Must(grwnn.Fit(t.Context(), mutag, fold, s, nil))(t); slices.Equal(losses(again), losses(m)) {
		t.Error("the changed code was trained by the old program")
	}
	families.Of(s.Model, "").Revision++
	if _, err := grwnn.Load(name); err == nil || !strings.Contains(err.Error(), "revision 3") {
		t.Error(err)
	}
}

// measuring pools a number that it computes for each edge in Go.
type measuring struct {
	written
	measure func(from, to int32) float32
}

func (measuring) EdgeMeasures() int { return 1 }

func (m measuring) MeasureEdges(_ *data.Graph, from, to []int32) (measures []float32, _ error) {
	for i := range from {
		measures = append(measures, m.measure(from[i], to[i]))
	}
	return measures, nil
}

func TestAChangeToMeasureEdgesRetiresRecordsAndSavedModels(t *testing.T) {
	measure := func(from, to int32) float32 { return float32(from + to) }
	s := register(t, grwnn.Family{EdgeFeatures: true, Defaults: grwnn.Settings{Epochs: 2, Batch: 200}, Build: func(s nn.Shape) nn.Architecture {
		return measuring{written{nn.LinearParams("output", 1, s.Outputs), func(b nn.Batch) nn.Output {
			return nn.Output{Logits: b.Linear("output", b.MeanPool(b.Edges().Sum(b.Edges().Measures())))}
		}}, measure}
	}})
	resolved := Must(s.Resolve(mutag))(t)
	m, key := Must(grwnn.Fit(t.Context(), mutag, fold, s, nil))(t), Must(families.Fingerprint(t.Context(), resolved, mutag))(t)
	Must(m.Predict(t.Context(), mutag.Graphs[0]))(t)

	measure = func(from, to int32) float32 { return float32(from * to) }
	if Must(families.Fingerprint(t.Context(), resolved, mutag))(t) == key {
		t.Error("the key of its records is the same")
	}
	if _, err := m.Predict(t.Context(), mutag.Graphs[0]); !strings.Contains(fmt.Sprint(err), "has changed since it was trained") {
		t.Errorf("the changed code gives %v", err)
	}
}

func TestMistakesInAnArchitectureAreNamed(t *testing.T) {
	linear := nn.LinearParams("output", 7, 2)
	returning := func(logits func(b nn.Batch) *Node) written {
		return written{linear, func(b nn.Batch) nn.Output { return nn.Output{Logits: logits(b)} }}
	}
	for want, w := range map[string]written{
		`"outptu.weight", which Params does not list`: returning(func(b nn.Batch) *Node { return b.Linear("outptu", b.Features()) }),
		"a row for each graph":                        returning(func(b nn.Batch) *Node { return b.Linear("output", b.Features()) }),
		"takes rows of 7 values":                      returning(func(b nn.Batch) *Node { return b.Linear("output", b.Degrees()) }),
		"returns no Logits":                           returning(func(nn.Batch) *Node { return nil }),
		"registered with EdgeFeatures":                returning(func(b nn.Batch) *Node { return b.Edges().Features() }),
		"a mistake":                                   returning(func(nn.Batch) *Node { panic("a mistake") }),
		"outside training":                            returning(func(b nn.Batch) *Node { return b.Linear("output", b.Random(b.SumPool(b.Features()))) }),
		"0 kinds of edge": returning(func(b nn.Batch) *Node {
			walks := b.WalksWith(InsertAxes(Slice(b.Weight("output.weight"), AxisRange(0, 2)), 0))
			walks.Preferences = []*Node{walks.Hidden}
			return b.KernelByGraph(walks)
		}),
		"twice":            {params: slices.Concat(linear, linear)},
		"must be positive": {params: nn.WalksParams("walks", 7, 0, 0)},
		"need a number of HiddenGraphs": {nn.WalksParams("walks", 7, 2, 2), func(b nn.Batch) nn.Output {
			return nn.Output{Logits: b.KernelByGraph(b.Walks("walks", b.Features()))}
		}},
	} {
		s := register(t, grwnn.Family{Build: func(nn.Shape) nn.Architecture { return w }})
		if _, err := grwnn.Fit(t.Context(), mutag, fold, s, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAWeightThatCannotLearnIsRefused(t *testing.T) {
	for _, frozen := range []bool{false, true} {
		s := register(t, grwnn.Family{Defaults: grwnn.Settings{HiddenGraphs: 2}, Build: func(s nn.Shape) nn.Architecture {
			params := nn.WalksParams("walks", s.Features, s.HiddenGraphs, s.HiddenVertices)
			params[0].Frozen, params[1].Frozen = frozen, frozen
			return written{append(params, nn.LinearParams("output", s.HiddenGraphs, s.Outputs)...), func(b nn.Batch) nn.Output {
				z := b.Walks("walks", b.Features()).Build().Forward.Solution
				return nn.Output{Logits: b.Linear("output", b.SumPool(ReduceSum(z, 2)))}
			}}
		}})
		_, err := families.Fingerprint(t.Context(), Must(s.Resolve(mutag))(t), mutag)
		if frozen && err != nil || !frozen && (err == nil || !strings.Contains(err.Error(), "walks.edges, walks.features")) {
			t.Errorf("frozen %v: %v", frozen, err)
		}
	}
}

func TestRegisterRefusesWhatCannotWork(t *testing.T) {
	for want, f := range map[string]grwnn.Family{
		"of that name already": {Name: "gin", Build: stacked}, "that name already": {Name: "rwnn7", Build: stacked},
		"small letter": {Name: "My Net", Build: stacked}, "no Build": {Name: "unbuilt"},
		"no setting quantile": {Name: "odd", Defaults: grwnn.Settings{Quantile: 0.5}, Build: stacked},
		"the width is -1":     {Name: "odd", Defaults: grwnn.Settings{Width: -1}, Build: stacked},
	} {
		if err := grwnn.Register(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	s := register(t, grwnn.Family{Build: stacked})
	s.Lambda = 0.1
	if _, err := s.Resolve(mutag); err == nil || !strings.Contains(err.Error(), "no setting lambda") {
		t.Error(err)
	}
}

func TestARegisteredArchitectureReadsEdgeLabelsAndLearnsAValue(t *testing.T) {
	d := &data.Dataset{}
	for i := range 40 { // the value is the number of a triangle's edges that have the label 1
		g := Complete(3, 0)
		g.EdgeLabels = [][]int{{i % 2, i / 2 % 2, i / 4 % 2}}
		d.Graphs, d.Values = append(d.Graphs, g), append(d.Values, float64(i%2+i/2%2+i/4%2))
	}
	s := register(t, grwnn.Family{EdgeFeatures: true, Build: func(s nn.Shape) nn.Architecture {
		return written{nn.LinearParams("output", s.EdgeFeatures, s.Outputs), func(b nn.Batch) nn.Output {
			return nn.Output{Logits: b.Linear("output", b.SumPool(b.Edges().Sum(b.Edges().Features())))}
		}}
	}})
	s.LearningRate = 0.1
	m := Must(grwnn.Fit(t.Context(), d, data.Fold{Train: []int{0, 1, 2, 3, 4, 5, 6}}, s, nil))(t)
	Near(t, "the value of an unseen triangle", []float64{Must(m.Predict(t.Context(), d.Graphs[7]))(t)[0].Value}, []float64{3}, 0.03)
}

func TestARegisteredArchitectureTellsKindsOfEdgeApart(t *testing.T) {
	d, f := &data.Dataset{ClassNames: []string{"single", "double"}}, data.Fold{}
	for i := range 8 { // the class is the label of the one edge
		g := Complete(2, 0)
		g.EdgeLabels = [][]int{{i % 2}}
		d.Graphs, d.Classes, f.Train = append(d.Graphs, g), append(d.Classes, i%2), append(f.Train, i)
	}
	build := func(s nn.Shape) nn.Architecture {
		params := nn.LinearParams("output", s.HiddenGraphs, s.Outputs)
		for kind := range s.EdgeKinds {
			params = append(params, nn.Param{Name: fmt.Sprint(kind), Dims: []int{s.HiddenGraphs, 2, 2}, Spread: 1})
		}
		return written{params, func(b nn.Batch) nn.Output {
			walks := b.WalksWith(nn.Undirected(OnesLike(b.Weight("0"))))
			for kind := range s.EdgeKinds {
				walks.Preferences = append(walks.Preferences, nn.Undirected(Sigmoid(b.Weight(fmt.Sprint(kind)))))
			}
			return nn.Output{Logits: b.Linear("output", b.KernelByGraph(walks))}
		}}
	}
	s := register(t, grwnn.Family{EdgeKinds: true, Defaults: grwnn.Settings{HiddenGraphs: 4, Lambda: 0.5, LearningRate: 0.1}, Build: build})
	if got := Must(grwnn.Fit(t.Context(), d, f, s, nil))(t).Report.Epochs.Last().Loss; !(got < 0.1) {
		t.Errorf("the last loss is %v, want below 0.1", got)
	}
}

func TestARegisteredArchitectureLooksManyCategoriesUp(t *testing.T) {
	d, f := &data.Dataset{ClassNames: []string{"even", "odd"}}, data.Fold{}
	for i := range 300 { // the class is the parity of the one vertex's label
		g := Complete(1, 0)
		g.Labels = [][]int{{i}}
		d.Graphs, d.Classes, f.Train = append(d.Graphs, g), append(d.Classes, i%2), append(f.Train, i)
	}
	build := func(s nn.Shape) nn.Architecture {
		return written{nn.EmbedParams("table", s, s.Outputs), func(b nn.Batch) nn.Output {
			if got := b.Features().Shape().Dim(1); got != 1 {
				t.Errorf("the features have %d columns, want one index", got)
			}
			return nn.Output{Logits: b.SumPool(b.Embed("table", s))}
		}}
	}
	s := register(t, grwnn.Family{ManyCategories: true, Defaults: grwnn.Settings{Epochs: 30, Batch: 300, LearningRate: 0.1}, Build: build})
	if got := Must(grwnn.Fit(t.Context(), d, f, s, nil))(t).Report.Epochs.Last().Accuracy; got != 1 {
		t.Errorf("the last accuracy is %v, want 1", got)
	}
}

func TestTheBackendRunsAComputationOfOnesOwn(t *testing.T) {
	if b := Must(grwnn.Backend(t.Context()))(t); b != XLA(t) || MustExecOnce(b, Square, 3.0).Value() != 9.0 {
		t.Error("it is not the backend of the trainings")
	}
}

// byStructure reads nothing but its own measure of the edges and its own clusters.
type byStructure struct {
	nn.Shape
	cluster []int32
}

func (byStructure) EdgeMeasures() int { return 1 }

func (byStructure) MeasureEdges(g *data.Graph, from, _ []int32) ([]float32, error) {
	return slices.Repeat([]float32{float32(g.Order())}, len(from)), nil
}

func (m byStructure) Cluster(g *data.Graph) (nn.Clustering, error) {
	return nn.Clustering{Members: [][]int32{m.cluster}, Labels: []int{g.Order() % 2}}, nil
}

func (m byStructure) Params() []nn.Param { return nn.LinearParams("output", 3, m.Outputs) }

func (byStructure) Forward(b nn.Batch) nn.Output {
	orders, parity := b.MeanPool(b.Edges().Max(b.Edges().Measures())), b.Clusters().MeanPool(b.Clusters().Labels(2))
	read := Concatenate([]*Node{orders, parity}, 1)
	return nn.Output{Logits: b.Linear("output", read), Embedding: read}
}

func TestARegisteredArchitectureMeasuresEdgesAndFindsClusters(t *testing.T) {
	fitWith := func(cluster ...int32) (*grwnn.Model, error) {
		build := func(s nn.Shape) nn.Architecture { return byStructure{s, cluster} }
		s := register(t, grwnn.Family{Defaults: grwnn.Settings{Epochs: 1, Batch: 200}, EdgeFeatures: true, Build: build})
		return grwnn.Fit(t.Context(), mutag, fold, s, nil)
	}
	for i, p := range Must(Must(fitWith(0, 1))(t).Predict(t.Context(), mutag.Graphs...))(t) {
		order := mutag.Graphs[i].Order()
		Near(t, "what it read", p.Embedding, []float64{float64(order), float64(1 - order%2), float64(order % 2)}, 1e-6)
	}
	if _, err := fitWith(0, 20); err == nil || !strings.Contains(err.Error(), "a vertex that the graph lacks") {
		t.Error(err)
	}
}

func TestRegisteringANameAgainReplacesIt(t *testing.T) {
	s := register(t, grwnn.Family{Build: stacked, Defaults: grwnn.Settings{Width: 3}})
	Must(0, grwnn.Register(grwnn.Family{Name: s.Model, Build: stacked, Defaults: grwnn.Settings{Width: 5}}))(t)
	if err := grwnn.Register(grwnn.Family{Name: s.Model, Build: stacked, Defaults: grwnn.Settings{Width: -1}}); err == nil {
		t.Error("a width of -1 was registered")
	}
	if width := Must(s.Resolve(mutag))(t).Width; width != 5 {
		t.Errorf("the width is %d, want the second registration's 5", width)
	}
}
