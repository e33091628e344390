package experiment

import (
	"context"
	"errors"
	"fmt"
	"reflect"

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

// sources returns the plan's datasets: by default the paper's ten, and MUTAG alone at level Quick.
func (p Plan) sources() (all []*source) {
	names := p.Datasets
	if len(names) == 0 {
		for _, e := range catalog.Entries() {
			names = append(names, e.Name)
		}
		names = byLevel(p.Level, names[:1], names, names)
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
		if id.FoldsOrigin != catalog.Published && ogbSplits[id.Name] == "" {
			remarks = fmt.Sprintf(" Folds of %s: %s.", s.name, id.FoldsOrigin)
		}
		for _, notice := range s.subject.Dataset.Notices {
			remarks += " " + notice + "."
		}
	}
	s.subject = nil
	return remarks
}
