package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
)

// Ranges says what the training graphs were like, so that a prediction can tell when a graph is not.
type Ranges struct {
	Vertices   Span `json:"vertices"`
	MeanDegree Span `json:"mean_degree"`
	// Magnitudes has a span for each of the graphs' magnitudes, where that was not zero.
	Magnitudes []Span `json:"magnitudes"`
	// Weighted is the fraction of the graphs with edges that had weights.
	Weighted float64 `json:"weighted"`
}

// Span is the least and the greatest of some values.
type Span [2]float64

func spanOf(values []float64) Span {
	if len(values) == 0 {
		return Span{}
	}
	return Span{slices.Min(values), slices.Max(values)}
}

func (s Span) holds(x float64) bool { return s[0] <= x && x <= s[1] }

// distance returns how many times too large or too small a magnitude is. It is at most 1 within the span.
func (s Span) distance(x float64) float64 {
	if x == 0 || s[1] == 0 {
		return 0
	}
	return max(x/s[1], s[0]/x)
}

const (
	// unusual is the distance from which a magnitude gets a notice.
	unusual = 1.5
	// otherUnits is the least distance from which it gets no answer. Ångströms are ten to the nanometre.
	otherUnits = 5
)

// inOtherUnits allows more where the training's magnitudes varied widely.
func (s Span) inOtherUnits(x float64) bool {
	return s.distance(x) > max(otherUnits, math.Sqrt(s[1]/s[0]))
}

// magnitudes returns the mean weight of a graph's edges, and then the mean absolute value of each attribute.
func magnitudes(g *data.Graph) []float64 {
	weight := 0.0
	for e := range g.Edges() {
		weight += e.Weight
	}
	all := []float64{weight / float64(max(1, g.Size()))}
	for column := 0; g.Attributes != nil && column < g.Attributes.RawMatrix().Cols; column++ {
		all = append(all, mat.Norm(g.Attributes.ColView(column), 1)/float64(g.Order()))
	}
	return all
}

func meanDegree(g *data.Graph) float64 { return 2 * float64(g.Size()) / float64(g.Order()) }

// NewRanges measures the training graphs.
func NewRanges(graphs []*data.Graph) *Ranges {
	var vertices, degrees []float64
	byColumn := make([][]float64, len(magnitudes(graphs[0])))
	weighted := 0.0
	for _, g := range graphs {
		vertices, degrees = append(vertices, float64(g.Order())), append(degrees, meanDegree(g))
		for column, x := range magnitudes(g) {
			if x > 0 {
				byColumn[column] = append(byColumn[column], x)
			}
		}
		if g.Weighted() {
			weighted++
		}
	}
	weighted /= float64(max(1, len(byColumn[0])))
	return &Ranges{Vertices: spanOf(vertices), MeanDegree: spanOf(degrees), Magnitudes: xslices.Map(byColumn, spanOf), Weighted: weighted}
}

// Verdict says how one graph is unlike the training's.
type Verdict struct {
	Notices []string
	// Refusal is empty unless the graph must get no answer.
	Refusal string
}

// Judge compares conforming graphs with those of the training. It returns an error if most would get no answer.
func (m Spec) Judge(graphs []*data.Graph) ([]Verdict, error) {
	verdicts := make([]Verdict, len(graphs))
	if m.Learnt.Ranges == nil {
		if m.Encoding.Weighted && !slices.ContainsFunc(graphs, (*data.Graph).Weighted) {
			verdicts = slices.Repeat([]Verdict{{Notices: []string{"it has no edge weights, and the training had"}}}, len(graphs))
		}
		return verdicts, nil
	}
	if m.lacksWeights(graphs) {
		return nil, errors.New("the model learnt from the edges' weights, and these graphs have none: add a column weight, or name it with ReadOptions.Weight")
	}
	var refused []int
	for i, g := range graphs {
		verdicts[i] = m.judge(g)
		if verdicts[i].Refusal != "" {
			refused = append(refused, i)
		}
	}
	if 2*len(refused) > len(graphs) {
		return nil, fmt.Errorf("%d of the %d graphs seem to be in other units than the training's: in graph %q, %s",
			len(refused), len(graphs), graphs[refused[0]].Name, verdicts[refused[0]].Refusal)
	}
	return verdicts, nil
}

// IsOutOfRange tells whether Judge has a notice for a graph, in a model that knows its Ranges.
func (m Spec) IsOutOfRange(g *data.Graph) bool { return len(m.judge(g).Notices) > 0 }

// lacksWeights holds if no graph has weights, where fewer than one in a hundred such sets of training graphs had none.
func (m Spec) lacksWeights(graphs []*data.Graph) bool {
	chance := 1.0
	for _, g := range graphs {
		if g.Weighted() {
			return false
		}
		if g.Size() > 0 {
			chance *= 1 - m.Learnt.Ranges.Weighted
		}
	}
	return chance < 0.01
}

func (m Spec) judge(g *data.Graph) (v Verdict) {
	r := m.Learnt.Ranges
	if !r.Vertices.holds(float64(g.Order())) {
		v.Notices = append(v.Notices, fmt.Sprintf("its number of vertices is %d, and the training's were from %.0f to %.0f", g.Order(), r.Vertices[0], r.Vertices[1]))
	}
	if degree := meanDegree(g); !r.MeanDegree.holds(degree) {
		v.Notices = append(v.Notices, fmt.Sprintf("its mean degree is %.3g, and the training's were from %.3g to %.3g", degree, r.MeanDegree[0], r.MeanDegree[1]))
	}
	if r.Weighted == 1 && g.Size() > 0 && !g.Weighted() {
		v.Notices = append(v.Notices, "it has no edge weights, and all training graphs had")
	}
	own := magnitudes(g)
	for column, span := range r.Magnitudes[:min(len(own), len(r.Magnitudes))] {
		if !m.readsMagnitude(column) || span.distance(own[column]) <= unusual {
			continue
		}
		text := fmt.Sprintf("%s has a mean size of %.3g, and the training's were from %.3g to %.3g", m.magnitudeName(column), own[column], span[0], span[1])
		v.Notices = append(v.Notices, text)
		if span.inOtherUnits(own[column]) {
			v.Refusal = cmp.Or(v.Refusal, text)
		}
	}
	return v
}

// readsMagnitude holds for all that a network is given. No kernel reads attributes.
func (m Spec) readsMagnitude(column int) bool {
	return column == 0 && m.ReadsWeights() || !m.Family().IsKernel()
}

// ReadsWeights tells whether the edges' weights reach the model. Of the kernels, only that of walks reads them.
func (s Settings) ReadsWeights() bool { return !s.Family().IsKernel() || s.Family().Takes("lambda") }

func (m Spec) magnitudeName(column int) string {
	switch {
	case column == 0:
		return "the edges' weight"
	case m.Encoding.Columns == nil:
		return fmt.Sprint("attribute ", column)
	}
	return fmt.Sprintf("the feature %q", m.Encoding.Columns.Attributes[column-1])
}
