package model

import (
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
)

// Messages describes the edges of graphs to a network that reads them.
//
// An edge's features are its labels one-hot, then its weight, then whether it leads to the next token,
// then whether it runs against its direction. Those that the encoding's graphs lack are left out.
type Messages struct{ data.Encoding }

func (m Messages) plain(weight, nextToken, inverse float32) (features []float32) {
	for i, has := range []bool{m.Weighted, m.Tokens, m.Directed} {
		if has {
			features = append(features, [...]float32{weight, nextToken, inverse}[i])
		}
	}
	return features
}

// Width returns the number of an edge's features, which is at least 1.
func (m Messages) Width() int {
	return max(1, len(slices.Concat(m.EdgeLabels...))+len(m.plain(0, 0, 0)))
}

// Of lists every edge in both directions. A syntax tree's tokens are chained too, as OGB does it.
func (m Messages) Of(g *data.Graph) (list batch.EdgeList) {
	width := m.Width()
	add := func(from, to, edge int, plain []float32) {
		list.From, list.To, list.Features = append(list.From, int32(from)), append(list.To, int32(to)), append(list.Features, make([]float32, width)...)
		row := list.Features[len(list.Features)-width:]
		for column, values := range m.EdgeLabels {
			if edge >= 0 {
				if at, known := slices.BinarySearch(values, g.EdgeLabels[column][edge]); known {
					row[at] = 1
				}
			}
			row = row[len(values):]
		}
		copy(row, plain)
	}
	both := func(e data.Edge, edge int, nextToken float32, directed bool) {
		add(e.From, e.To, edge, m.plain(float32(e.Weight), nextToken, 0))
		inverse := float32(0)
		if directed {
			inverse = 1
		}
		if e.From != e.To {
			add(e.To, e.From, edge, m.plain(float32(e.Weight), nextToken, inverse))
		}
	}
	edge := 0
	for e := range g.Edges() {
		both(e, edge, 0, g.Directed())
		edge++
	}
	for i := 1; i < len(g.Tokens) && m.Tokens; i++ {
		both(data.Edge{From: int(g.Tokens[i-1]), To: int(g.Tokens[i]), Weight: 1}, -1, 1, true)
	}
	return list
}
