package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// tabulate makes most exhibits. One function lists their rows, measure runs each row on each
// dataset, and another function draws the results.
func (p Plan) tabulate(ctx context.Context, sources []*source, rows []row, draw func(*results) *plots.Exhibit) (*plots.Exhibit, error) {
	if err := cmp.Or(p.check(), p.checkModels(rows)); err != nil {
		return nil, err
	}
	measured, err := p.measure(ctx, sources, rows)
	if err != nil {
		return nil, err
	}
	e := draw(measured)
	e.Command = p.command()
	return e, nil
}

// checkModels finds a misspelt model before the cells in front of it are trained.
func (p Plan) checkModels(rows []row) error {
	for _, row := range rows {
		model := row.model
		if p.exhibit == "figure1a" {
			model = strings.TrimSuffix(model, "+flag")
		}
		if isKernel(model) && p.exhibit != "table1" {
			return fmt.Errorf("the model %s is a kernel, and %s is of networks", model, p.exhibit)
		}
		if _, err := (grwnn.Settings{Model: model}).Resolve(nil); err != nil {
			return err
		}
	}
	return nil
}

// row is a model or a variant, and its runs on any dataset.
type row struct {
	name string
	// model is empty unless the exhibit has a row for each model.
	model string
	// studies returns the study to carry out. If only records may be used, it may return several, and
	// the first that is wholly recorded counts.
	studies func(subject *Subject, recordedOnly bool) ([]study, error)
}

// studyEach lists a study for each of the options.
func studyEach[T any](options []T, list func(T) (study, error)) (studies []study, err error) {
	for _, option := range options {
		s, err := list(option)
		if err != nil {
			return nil, err
		}
		studies = append(studies, s)
	}
	return studies, nil
}

// results are the records of an exhibit.
type results struct {
	level   Level
	rows    []row
	columns []column
	// remarks is what a caption must say about the settings and the datasets.
	remarks string
}

// column is one dataset's cells, one for each row. A cell that was not run has no records.
type column struct {
	dataset string
	// catalogued is its name in the paper, or empty. So is asPublished, which is also empty on other folds.
	catalogued, asPublished string
	task                    data.Task
	metric                  string
	folds                   int
	cells                   []outcome
}

const notRun = "not run"

// measure finds or computes the records of each row on each source.
func (p Plan) measure(ctx context.Context, sources []*source, rows []row) (*results, error) {
	all := &results{level: p.Level, rows: rows}
	if given := inWords(p.ownSettings()); len(given) > 0 {
		all.remarks = " Settings: " + strings.Join(given, ", ") + "."
	}
	for i, s := range sources {
		if err := s.open(ctx); err != nil {
			return nil, err
		}
		var cells []outcome
		for j, row := range rows {
			cell, err := s.runner(p.Runner).forCell(i*len(rows)+j, len(sources)*len(rows), row.name).measureCell(ctx, s, row)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			cells = append(cells, cell)
		}
		all.columns = append(all.columns, column{
			dataset: s.name, catalogued: s.subject.catalogued(), asPublished: s.subject.asPublished(),
			task: s.subject.task(), metric: s.subject.metric(), folds: s.subject.foldCount, cells: cells,
		})
		all.remarks += s.finish()
	}
	return all, nil
}

func (r Runner) measureCell(ctx context.Context, s *source, row row) (outcome, error) {
	if !r.RecordedOnly && s.subject.Dataset == nil && !r.canRead(ctx, s.subject, row) {
		if err := s.load(ctx); err != nil {
			return outcome{}, err
		}
	}
	studies, err := row.studies(s.subject, r.RecordedOnly)
	if err != nil {
		return outcome{}, err
	}
	for _, study := range studies {
		if r.RecordedOnly && r.handOver == nil && !r.hasFirstRun(ctx, s.subject, study) {
			continue
		}
		found, err := r.carryOut(ctx, s.subject, study)
		if !errors.Is(err, ErrNotRecorded) {
			return found, err
		}
	}
	return outcome{}, nil
}

// hasFirstRun is false if a study's first run is not recorded. That spares looking up its others, of
// which a search has a thousand.
func (r Runner) hasFirstRun(ctx context.Context, subject *Subject, s study) bool {
	r.withoutCurves = true
	_, err := r.carryOut(ctx, subject, study{runs: s.runs[:1], validationOnly: s.validationOnly})
	return !errors.Is(err, ErrNotRecorded)
}

// canRead reports whether the records hold all that r would compute for a row.
func (r Runner) canRead(ctx context.Context, subject *Subject, row row) bool {
	studies, err := row.studies(subject, false)
	if err != nil || len(studies) == 0 {
		return true // there is nothing to compute
	}
	if r.Fresh {
		return false
	}
	_, err = Runner{RecordedOnly: true, timedOn: r.timedOn, withoutCurves: true}.carryOut(ctx, subject, studies[0])
	return !errors.Is(err, ErrNotRecorded)
}

// forCell returns the runner for one of a table's cells, whose progress tells where it is among them.
func (r Runner) forCell(at, cells int, name string) Runner {
	if show := r.Progress; show != nil {
		r.Progress = func(line string, done float64) {
			show(fmt.Sprintf("cell %d of %d, %s on %s", at+1, cells, name, line), (float64(at)+done)/float64(cells))
		}
	}
	return r
}

// records returns those of all cells.
func (s *results) records() (all []Record) {
	for _, c := range s.columns {
		for _, cell := range c.cells {
			all = append(all, cell.records...)
		}
	}
	return all
}

// ran reports whether a cell has its records.
func (o outcome) ran() bool { return len(o.records) > 0 }

// score takes a cell that ran.
func (o outcome) score() *Score { return scoreOf(o.records, o.folds) }

// mean averages a value over the cell's records.
func (o outcome) mean(value func(Record) float64) float64 {
	return stat.Mean(xslices.Map(o.records, value), nil)
}
