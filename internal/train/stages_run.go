package train

import (
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
)

// stagedStep is a step in stages while it runs. A part's second stage runs on the device of its first.
type stagedStep struct {
	inParts
	divided
	taken [][]int             // the parts of each device
	own   []*batch.Tray       // of each part
	first [][]*tensors.Tensor // each part's rows, and then what it has kept
}

// sharesInStages runs both stages of a step.
func (t inParts) sharesInStages(weights *tensors.Tensor, b divided) ([][]*tensors.Tensor, error) {
	parts := len(b.graphs)
	s := stagedStep{t, b, make([][]int, len(t.trays)), make([]*batch.Tray, parts), make([][]*tensors.Tensor, parts)}
	defer func() { free(slices.Concat(s.first...)...) }()
	common := []*tensors.Tensor{weights, tensors.FromScalar(float32(t.Lambda))}
	defer free(common[1])
	c, err := t.borrow(parts, common)
	defer c.dismiss()
	if err != nil {
		return nil, err
	}
	if err := s.runBodies(c, common); err != nil {
		return nil, err
	}
	return s.runShares(c, common)
}

// runBodies deals out the first stage.
func (s stagedStep) runBodies(c *crew, common []*tensors.Tensor) error {
	model, format := s.Model, s.Packer.Format
	build := func(in []*graph.Node) []*graph.Node { return body(model, format, in) }
	pack := func(tray *batch.Tray, part int) []*tensors.Tensor {
		s.Packer.Put(tray, s.graphs[part])
		return tray.Tensors()
	}
	graphs, err := s.compiledBySize(s.bodyBySize, program{bodyOf{model}, build}, common, s.divided, pack)
	if err != nil {
		return err
	}
	return c.deal(len(graphs), func(m member, part int) (err error) {
		s.own[part] = s.tray(m.device, len(s.taken[m.device]))
		s.taken[m.device] = append(s.taken[m.device], part)
		s.first[part], err = execute(graphs[part], m.device, slices.Concat(m.common, pack(s.own[part], part)))
		return err
	})
}

// runShares runs the second stage. Its further inputs follow the first stage's on the part's tray.
func (s stagedStep) runShares(c *crew, common []*tensors.Tensor) ([][]*tensors.Tensor, error) {
	model, head, format, partTensors := s.Model, s.Head, s.Packer.Format, len(s.own[0].Tensors())
	build := func(in []*graph.Node) []*graph.Node {
		return []*graph.Node{stagedShare(model, head, format, in, partTensors)}
	}
	slots, width := s.Packer.Batch(), s.first[0][0].Shape().Dim(1)
	rows, places := s.joinRows(width)
	pack := func(tray *batch.Tray, part int) []*tensors.Tensor {
		before := len(tray.Tensors())
		s.putTargets(tray, s.picked, slots, len(s.picked), s.seeds[0])
		copy(batch.Next[float32](tray, slots, width), rows)
		copy(batch.Next[int32](tray, s.Packer.Slots(), 1), places[part])
		return slices.Concat(tray.Tensors()[before:], s.own[part].Tensors()[:partTensors], s.first[part][1:])
	}
	graphs, err := s.compiledBySize(s.shareBySize, program{stagedShareOf{model, head}, build}, common, s.divided, pack)
	if err != nil {
		return nil, err
	}
	shares := make([][]*tensors.Tensor, len(graphs))
	err = c.each(func(m member) (err error) {
		for _, part := range s.taken[m.device] {
			if shares[part], err = c.finish(graphs[part], m, pack(s.own[part], part)); err != nil {
				return err
			}
			free(s.first[part]...) // now, so that the next part can have the memory
		}
		return nil
	})
	return unlessFailed(shares, err)
}

// joinRows puts the parts' rows into the batch's own order, so that dropout is as in a whole batch.
// It also returns the place there of each part's graphs.
func (s stagedStep) joinRows(width int) (rows []float32, places [][]int32) {
	rows, places = make([]float32, len(s.picked)*width), make([][]int32, len(s.graphs))
	for part, graphs := range s.graphs {
		own := tensors.MustCopyFlatData[float32](s.first[part][0])
		for slot, i := range graphs {
			place := slices.Index(s.picked, i)
			places[part] = append(places[part], int32(place))
			copy(rows[place*width:], own[slot*width:][:width])
		}
	}
	return rows, places
}
