package experiment

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
)

// source is one dataset of a table. Its graphs are read only if a record is missing.
type source struct {
	name    string
	options data.ReadOptions
	// recordedOnly marks a dataset that is too costly to compute unless the user names it.
	recordedOnly bool

	subject *Subject
	absent  bool // it is not to be had
}

// The paper has ten datasets. The presets were chosen on the validation graphs of the six smaller ones. On the
// four largest, level Standard trains networks on at most three folds.
var (
	paperDatasets = xslices.Map(catalog.Entries(), func(e catalog.Entry) string { return e.Name })
	smallDatasets = []string{"MUTAG", "ENZYMES", "NCI1", "PROTEINS", "IMDB-BINARY", "IMDB-MULTI"}
	largeDatasets = []string{"DD", "REDDIT-BINARY", "REDDIT-MULTI-5K", "COLLAB"}
)

// sources returns the plan's datasets. If it names none they are the usual ones, or at level Quick the first alone.
func (p Plan) sources(usual ...string) (all []*source) {
	names := p.Datasets
	if len(names) == 0 {
		names = byLevel(p.Level, usual[:1], usual, usual)
	}
	for _, name := range names {
		all = append(all, &source{name: name, options: p.ReadOptions})
	}
	return all
}

// runner returns r as it applies to this dataset.
func (s *source) runner(r Runner) Runner {
	if s.recordedOnly {
		r.RecordedOnly, r.Fresh = true, false
	}
	return r
}

// open finds the dataset's recorded version, or reads its graphs if it has none.
func (s *source) open(ctx context.Context) (err error) {
	s.subject, err = Recorded(s.name)
	if err != nil || !reflect.ValueOf(s.options).IsZero() {
		s.subject, err = Load(ctx, s.name, s.options)
	}
	if err == nil {
		s.name = s.subject.id.Name
	}
	return err
}

// load reads the graphs of an open source, unless it has them or they are not to be had.
func (s *source) load(ctx context.Context) error {
	if s.absent || s.subject.Dataset != nil {
		return nil
	}
	loaded, err := Load(ctx, s.name, s.options)
	switch {
	case errors.Is(err, catalog.ErrUnavailable):
		s.absent = true
	case err != nil:
		return err
	default:
		s.subject = loaded
	}
	return nil
}

// finish lets go of the graphs, and returns what a caption must say about them.
func (s *source) finish() (remarks string) {
	if s.absent {
		remarks = " " + s.name + " is not in GRWNN_DATA and could not be downloaded."
	} else if id := s.subject.id; s.subject.Dataset != nil {
		if id.FoldsOrigin != catalog.Published && id.FoldsOrigin != catalog.OwnSplit && ogbSplits[id.Name] == "" {
			remarks = fmt.Sprintf(" Folds of %s: %s.", s.name, id.FoldsOrigin)
		}
		if s.subject.task() == data.Regression {
			remarks += " " + s.name + " is a regression, so R² takes the place of the accuracy."
		}
		for _, notice := range s.subject.Dataset.Notices {
			remarks += " " + notice + "."
		}
	}
	s.subject = nil
	return remarks
}
