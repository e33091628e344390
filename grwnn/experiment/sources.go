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

// use calls work with the dataset's recorded version, and again with its graphs if that finds
// something not recorded. Done is false if work cannot be done, for want of records or of the graphs.
func (s *source) use(ctx context.Context, r Runner, work func(*Subject) error) (done bool, err error) {
	if s.subject == nil {
		if s.subject, err = Recorded(s.name); err != nil || !reflect.ValueOf(s.options).IsZero() {
			if s.subject, err = Load(ctx, s.name, s.options); err != nil {
				return false, err
			}
		}
		s.name = s.subject.id.Name
	}
	relist := r.bookmark()
	if err = work(s.subject); errors.Is(err, ErrNotRecorded) && !r.RecordedOnly && !s.absent && s.subject.Dataset == nil {
		var loaded *Subject
		loaded, err = Load(ctx, s.name, s.options)
		if s.absent = errors.Is(err, catalog.ErrUnavailable); err == nil {
			s.subject = loaded
			relist()
			err = work(loaded)
		}
	}
	if err != nil && !errors.Is(err, ErrNotRecorded) && !errors.Is(err, catalog.ErrUnavailable) {
		return false, fmt.Errorf("%s: %w", s.name, err)
	}
	return err == nil, nil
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

const notRun = "not run"
