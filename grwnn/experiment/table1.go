package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/grwnn/grwnn/plots"
)

// table1Models are the paper's rows, the plain walk kernel, and the 3-step RWNN of its Table 5.
var table1Models = []string{"sp", "gr", "wl", "rw", "dgcnn", "diffpool", "ecc", "gin", "graphsage", "rwnn1", "rwnn2", "rwnn3", "grwnn-fixed", "grwnn"}

// protocol is how much is run for one cell. Zero folds or epochs mean the level's.
type protocol struct {
	level         Level
	folds, epochs int
}

var (
	searched        = protocol{level: Paper}
	allFolds        = protocol{level: Standard}
	allFoldsShort   = protocol{level: Standard, epochs: 100}
	threeFolds      = protocol{level: Standard, folds: 3}
	threeFoldsShort = protocol{level: Standard, folds: 3, epochs: 100}
	oneFoldShort    = protocol{level: Standard, folds: 1, epochs: 100}
	firstEpochs     = protocol{level: Standard, folds: 1, epochs: 10}
)

// affordable is what level Standard runs for a cell.
func affordable(model, dataset string) protocol {
	switch {
	case isKernel(model), dataset == "MUTAG":
		return allFolds
	case slices.Contains(largeDatasets, dataset):
		return affordableOnLarge(model, dataset)
	case model == "diffpool", model == "ecc":
		return allFoldsShort
	}
	return allFolds
}

// affordableOnLarge is what a network gets on one of the four largest datasets.
func affordableOnLarge(model, dataset string) protocol {
	switch {
	case model == "grwnn" && dataset == "DD": // where it learns slowly
		return threeFolds
	case model == "grwnn":
		return threeFoldsShort
	case model == "diffpool":
		return firstEpochs
	}
	return oneFoldShort
}

// Table1 compares the test accuracy of the plan's models on its datasets with the published one.
// Its figure shows the differences.
//
// Level Standard is as for [CrossValidate], but the costliest networks get less:
// all have fewer folds on the four largest datasets, and DiffPool and ECC fewer epochs beyond MUTAG.
// Each cell says how many it had.
// With RecordedOnly, each cell shows the fullest protocol that is recorded for all its folds.
func Table1(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("table1")
	plan.withoutCurves = true
	return plan.tabulate(ctx, plan.sources(paperDatasets...), table1Rows(plan), drawTable1)
}

// table1Rows lists the runs of each model.
func table1Rows(plan Plan) (rows []row) {
	for _, model := range plan.models(table1Models...) {
		rows = append(rows, row{title(model), model, func(subject *Subject, recordedOnly bool) ([]study, error) {
			return studyEach(protocols(plan.Level, recordedOnly, model, subject.id.Name), func(p protocol) (study, error) {
				return crossValidation(subject, p.apply(plan, model))
			})
		}})
	}
	return rows
}

// protocols lists all that a cell may show, the fullest first.
func protocols(level Level, recordedOnly bool, model, dataset string) []protocol {
	switch {
	case level == Quick, level == Paper && !recordedOnly:
		return []protocol{{level: level}}
	case !recordedOnly:
		return []protocol{affordable(model, dataset)}
	}
	return []protocol{searched, allFolds, allFoldsShort, threeFolds, threeFoldsShort, oneFoldShort, firstEpochs}
}

// apply returns the plan of one model's cross-validation under this protocol.
func (p protocol) apply(plan Plan, model string) Plan {
	plan.Level, plan.Folds = p.level, cmp.Or(plan.Folds, p.folds)
	plan.Settings.Model, plan.Settings.Epochs = model, cmp.Or(plan.Settings.Epochs, p.epochs)
	if isKernel(model) {
		plan.Settings.Epochs = 0
	}
	return plan
}
