package batch

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/internal/compat"
)

// Where a vertex's only feature is the number of its label, a gradient adds up the rows of each label.
// That is a product with the one-hot features, whose cost grows with the number of labels. So a batch can
// also list each label's rows, in chunks that XLA sums in one pass. Only their sums are then multiplied.

// fewLabels is the most labels for which the plain product is as fast.
const fewLabels = 8

// ListLabels makes a new packer list the rows of each of so many labels, if that pays.
func (p *Packer) ListLabels(labels int) {
	if labels > fewLabels {
		p.Labels = labels
	}
}

// packLabels returns the chunks' rows [maxWidth, chunks] and their labels [chunks], given the labels of
// the vertices. Each label may leave one chunk part empty, and empty places hold the last row, which is padding.
func (p *Packer) packLabels(labels []float32, rows int) []*tensors.Tensor {
	chunks, used := rows/maxWidth+p.Labels, 0
	entries, chunkLabels := slices.Repeat([]int32{int32(rows - 1)}, maxWidth*chunks), make([]int32, chunks)
	open, listed := make([]int, p.Labels), make([]int, p.Labels) // for each label: its last chunk, and its rows so far
	for row, x := range labels {
		label := int(x)
		position := listed[label] % maxWidth
		if position == 0 {
			open[label], chunkLabels[used] = used, int32(label)
			used++
		}
		entries[position*chunks+open[label]] = int32(row)
		listed[label]++
	}
	return []*tensors.Tensor{tensors.FromFlatDataAndDimensions(entries, maxWidth, chunks), tensors.FromFlatDataAndDimensions(chunkLabels, chunks)}
}

// Label returns [n, 1], each row's label, where that is its only feature.
func (b Graphs) Label() *Node { return ConvertDType(b.Features, dtypes.Int32) }

// SumByLabel turns x [n, d], whose rows of padding must be zero, into [labels, d].
func (b Graphs) SumByLabel(x *Node, labels int) *Node {
	label := Reshape(b.Label(), -1)
	if b.labelRows != nil {
		x, label = compat.Stored(ReduceSum(Gather(x, InsertAxes(b.labelRows, -1)), 0)), b.chunkLabels
	}
	return Einsum("nl,nd->ld", OneHot(label, labels, x.DType()), x)
}
