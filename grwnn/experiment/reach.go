package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// contender is a row of the exhibit reach.
type contender struct {
	name     string
	settings grwnn.Settings
}

// withoutKinds are far's parts but the kinds of edge, which stacked does not read either.
const withoutKinds = "batchnorm,rarity,returns,sum"

// farSeeds is the number of far's trainings on each task, above level Quick.
const farSeeds = 3

var (
	// The others get more epochs than far, whose one setting serves all shapes and distances.
	reachContenders = []contender{
		{"GRWNN as published", grwnn.Settings{Preset: "paper", Epochs: 100}},
		{"1-step RWNN", grwnn.Settings{Model: "rwnn1", Epochs: 100}},
		{"2-step RWNN", grwnn.Settings{Model: "rwnn2", Epochs: 100}},
		{"3-step RWNN", grwnn.Settings{Model: "rwnn3", Epochs: 100}},
		{"GIN", grwnn.Settings{Model: "gin", Epochs: 100}},
		{"stacked", grwnn.Settings{Preset: "stacked", Epochs: 100}},
		{"far", grwnn.Settings{Preset: "far", Epochs: 16}},
	}
	// With a cap of 1, conjugate gradients take no step, and the network has no walks.
	reachCaps = []int{1, 3, 7, 15, 31, 1000}

	peptidesContenders = []contender{
		{"stacked", grwnn.Settings{Preset: "stacked", Epochs: 20}},
		{"far, capped at 5 iterations", grwnn.Settings{Preset: "far", Parts: withoutKinds, Epochs: 20, MaxIterations: 5}},
		{"far", grwnn.Settings{Preset: "far", Parts: withoutKinds, Epochs: 20}},
	}
)

// Reach shows how far the models see. It has three panels:
//   - the test accuracy on the tasks of [catalog.Reach], against the distance of the marks;
//   - that of the preset far on real graphs, against the cap on its iterations;
//   - the memory of a training step on those graphs against the iterations, with the implicit gradient and unrolled.
//
// The real graphs are the plan's one dataset: by default ENZYMES, or at level Quick MUTAG. Level Quick has only two
// distances and two models. Above it, and unless the plan names a dataset, a further table has Peptides-func.
func Reach(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("reach")
	plan.withoutCurves = true
	if err := plan.check(); err != nil {
		return nil, err
	}
	if len(plan.Datasets) > 1 {
		return nil, fmt.Errorf("reach takes one dataset, and was given %d", len(plan.Datasets))
	}
	real := byLevel(plan.Level, "MUTAG", "ENZYMES", "ENZYMES")
	var r reachResults
	var err error
	if r.tasks, err = plan.measure(ctx, reachTasks(plan.Level), taskRows(plan)); err != nil {
		return nil, err
	}
	if r.caps, err = plan.measure(ctx, plan.sources(real), capRows(plan)); err != nil {
		return nil, err
	}
	if r.memory, err = stepMemories(ctx, plan, plan.sources(real)); err != nil {
		return nil, err
	}
	if plan.Level != Quick && len(plan.Datasets) == 0 {
		if r.peptides, err = plan.measure(ctx, plan.sources(catalog.Peptides), peptidesRows(plan)); err != nil {
			return nil, err
		}
	}
	e := r.draw()
	e.Command = plan.command()
	return e, nil
}

// reachResults are those of each panel. Peptides may be nil.
type reachResults struct {
	tasks, caps, peptides *results
	memory                []stepMemory
}

func reachTasks(level Level) (tasks []*source) {
	add := func(shape string, distances ...int) {
		for _, distance := range distances {
			tasks = append(tasks, &source{name: fmt.Sprintf("reach-%s-%d", shape, distance)})
		}
	}
	if level == Quick {
		add("tree", 2, 16)
		return tasks
	}
	add("tree", 2, 4, 8, 16, 32, 64)
	add("path", 8, 16, 32, 64)
	add("grid", 8, 16, 32, 64)
	return tasks
}

// taskRows has far on every shape. At level Standard the others have one seed, and only the trees.
func taskRows(plan Plan) []row {
	contenders := reachContenders
	if plan.Level == Quick {
		contenders = contenders[len(contenders)-2:]
	}
	return xslices.Map(contenders, func(c contender) row {
		return row{name: c.name, studies: func(subject *Subject, _ bool) ([]study, error) {
			seeds := byLevel(plan.Level, 1, farSeeds, farSeeds)
			if plan.Level == Standard && c.name != "far" {
				if !strings.HasPrefix(subject.id.Name, "reach-tree") {
					return nil, nil
				}
				seeds = 1
			}
			return []study{{runs: repeated(plan.Settings.Over(c.settings), 1, seeds), level: plan.Level, folds: 1}}, nil
		}}
	})
}

// capRows trains and scores far under each cap. Level Standard has five folds.
func capRows(plan Plan) []row {
	caps := byLevel(plan.Level, slices.Concat(reachCaps[:1], reachCaps[len(reachCaps)-1:]), reachCaps, reachCaps)
	plan = plan.shortened(20)
	return xslices.Map(caps, func(limit int) row {
		settings := plan.Settings
		settings.Preset, settings.MaxIterations = "far", limit
		return row{name: fmt.Sprint("cap ", limit), studies: func(subject *Subject, _ bool) ([]study, error) {
			folds := plan.foldsOf(subject, 2, 5)
			return []study{{runs: repeated(settings, folds, 1), level: plan.Level, folds: folds}}, nil
		}}
	})
}

// peptidesRows has one seed at level Standard, and four at level Paper, as the benchmark asks.
func peptidesRows(plan Plan) []row {
	return xslices.Map(peptidesContenders, func(c contender) row {
		return row{name: c.name, studies: func(*Subject, bool) ([]study, error) {
			seeds := byLevel(plan.Level, 1, 1, 4)
			return []study{{runs: repeated(plan.Settings.Over(c.settings), 1, seeds), level: plan.Level, folds: 1}}, nil
		}}
	})
}
