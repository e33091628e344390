package train

import (
	"context"
	"slices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/task"
)

// Joint is the view of one graph by all members of an ensemble.
type Joint struct {
	// Outputs has a row of task.Head.Read for each member.
	Outputs [][]float64
	// Embedding and Outcomes have the members' one after another.
	Embedding []float64
	Outcomes  []fixedpoint.Outcome
}

// ScoreJointly is Score for one or more sets of weights. It holds the outputs of only a few batches at a time.
func (s *Scorer) ScoreJointly(ctx context.Context, members []Weights, picked []int, visit func(graph int, joint Joint)) error {
	if len(members) == 1 {
		return s.Score(ctx, members[0], picked, func(i int, own Scored) {
			visit(i, Joint{[][]float64{own.Outputs}, own.Embedding, own.Outcomes})
		})
	}
	for graphs := range slices.Chunk(picked, 2*s.Packer.Batch()) {
		joints := map[int]Joint{}
		for _, weights := range members {
			err := s.Score(ctx, weights, graphs, func(i int, own Scored) {
				j := joints[i]
				joints[i] = Joint{append(j.Outputs, own.Outputs), append(j.Embedding, own.Embedding...), append(j.Outcomes, own.Outcomes...)}
			})
			if err != nil {
				return err
			}
		}
		for _, i := range graphs {
			visit(i, joints[i])
		}
	}
	return nil
}

// MeasureJointly scores the members' joint answers for the picked graphs against their targets.
func (s *Scorer) MeasureJointly(ctx context.Context, members []Weights, picked []int, targets *task.Targets) (Metrics, error) {
	meter := NewMeter(targets)
	err := s.ScoreJointly(ctx, members, picked, func(i int, joint Joint) { meter.Add(i, targets.Answer(joint.Outputs...), joint.Outcomes) })
	return meter.Metrics(), err
}

// Meter scores answers, and counts how their series ended.
type Meter struct {
	tally    *task.Tally
	pairs    float64
	outcomes map[fixedpoint.Outcome]float64
}

// NewMeter returns an empty one.
func NewMeter(targets *task.Targets) *Meter {
	return &Meter{tally: targets.Tally(), outcomes: map[fixedpoint.Outcome]float64{}}
}

// Add counts the answer for graph i.
func (m *Meter) Add(i int, answer task.Answer, outcomes []fixedpoint.Outcome) {
	m.tally.Add(i, answer)
	for _, o := range outcomes {
		m.outcomes[o]++
		m.pairs++
	}
}

// Metrics returns the scores so far.
func (m *Meter) Metrics() Metrics {
	pairs := max(m.pairs, 1)
	return Metrics{m.tally.Result(), m.outcomes[fixedpoint.Capped] / pairs, m.outcomes[fixedpoint.Diverged] / pairs}
}
