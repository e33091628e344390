package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// What each panel of Figure 2 holds fixed. The paper does not say: see [Figure2].
const heldVertices, heldGraphs = 10, 64

// sweepPanel is one half of Figure 2.
type sweepPanel struct {
	name, axis string
	points     []sweepPoint
}

// sweepPoint is one setting on the first folds.
type sweepPoint struct {
	x int
	outcome
}

// Figure2 shows test accuracy against the number of hidden graphs (left) and their size (right).
//
// The paper says neither what it holds fixed, nor which λ it uses, nor which epoch it reports. Here the
// left panel has hidden graphs of 10 vertices, the right one has 64 hidden graphs, and validation accuracy
// chooses the epoch. Those values were found by comparing a few points with the published curves.
// Up to 10 vertices λ is the dataset's. For c above 10 it is that times 9/(c − 1), which keeps it in the same
// ratio to the guaranteed bound. The plan's Settings override each of these.
//
// Level Quick has three points in a panel, two folds and 40 epochs. Standard has all twenty, as they are
// recorded: with ten folds up to 20 vertices and three beyond. Paper has ten folds and three seeds throughout.
func Figure2(ctx context.Context, subject *Subject, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("figure2").shortened(40)
	panels, err := figure2Runs(subject, plan)
	if err := cmp.Or(plan.check(), err); err != nil {
		return nil, err
	}
	var runs []Run
	for _, panel := range panels {
		for _, p := range panel.points {
			runs = append(runs, p.runs...)
		}
	}
	records, err := plan.Do(ctx, subject, runs) // all at once, so that every core has work
	if err != nil {
		return nil, err
	}
	rest := records
	for _, panel := range panels {
		for i, p := range panel.points {
			panel.points[i].records, rest = rest[:len(p.runs)], rest[len(p.runs):]
		}
	}
	return drawFigure2(subject, plan, panels, records), nil
}

// paperPoints are the points of each of the paper's panels.
var paperPoints = []int{5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100}

// figure2Runs lists the runs of both panels.
func figure2Runs(subject *Subject, plan Plan) ([]sweepPanel, error) {
	left := sweepPanel{name: "count", axis: "number of hidden graphs"}
	for _, count := range pointsOr(plan.Counts, byLevel(plan.Level, []int{5, 20, 60}, paperPoints, paperPoints)) {
		if err := left.add(subject, plan, count, count, cmp.Or(plan.Settings.HiddenVertices, heldVertices)); err != nil {
			return nil, err
		}
	}
	right := sweepPanel{name: "size", axis: "number of vertices of each hidden graph"}
	for _, size := range pointsOr(plan.Sizes, byLevel(plan.Level, []int{5, 10, 15}, paperPoints, paperPoints)) {
		if err := right.add(subject, plan, size, cmp.Or(plan.Settings.HiddenGraphs, heldGraphs), size); err != nil {
			return nil, err
		}
	}
	return []sweepPanel{left, right}, nil
}

func pointsOr(given, usual []int) []int {
	if len(given) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(given)))
	}
	return usual
}

// add lists the runs of the point x, which has count hidden graphs of size vertices.
func (p *sweepPanel) add(subject *Subject, plan Plan, x, count, size int) error {
	if x < 2 {
		return fmt.Errorf("the %s is %d, but must be at least 2", p.axis, x)
	}
	settings, err := figure2Settings(subject, plan.Settings, count, size)
	folds := byLevel(plan.Level, 2, 10, 10)
	if plan.Level == Standard && size > 20 {
		folds = 3
	}
	folds = cmp.Or(plan.Folds, min(folds, subject.foldCount))
	runs := repeated(settings, folds, byLevel(plan.Level, 1, 1, 3))
	p.points = append(p.points, sweepPoint{x, outcome{study: study{runs: runs, level: plan.Level, folds: folds}}})
	return err
}

func figure2Settings(subject *Subject, s grwnn.Settings, count, size int) (grwnn.Settings, error) {
	s.HiddenGraphs, s.HiddenVertices = count, size
	if subject.task() == data.Classification && s.ClassWeights == "" && subject.id.Name != molhiv {
		s.ChooseBy = cmp.Or(s.ChooseBy, task.Accuracy)
	}
	if s.Lambda != 0 || isNormalised(s) || size <= heldVertices {
		return s, nil
	}
	held, err := subject.resolve(Run{Settings: grwnn.Settings{Model: s.Model, Preset: s.Preset, HiddenVertices: heldVertices}})
	s.Lambda = held.Settings.Lambda * (heldVertices - 1) / float64(size-1)
	return s, err
}
