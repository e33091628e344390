package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/internal/sweep"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/task"
)

// Subject is a dataset with its folds.
type Subject struct {
	// Dataset and Folds are nil for a subject that only has records.
	Dataset *data.Dataset
	Folds   *data.Folds

	// source and options are what it was read from. The source is empty for graphs that a program has made.
	source  string
	options data.ReadOptions

	id          Identity
	foldCount   int
	lambda      float64
	featureless bool
}

// Identity names the data of a run.
type Identity struct {
	Name        string `json:"name"`
	Digest      string `json:"digest"`
	FoldsOrigin string `json:"folds_origin"`
	FoldsDigest string `json:"folds_digest"`
}

// NewSubject joins a dataset and folds.
func NewSubject(d *data.Dataset, folds *data.Folds) (*Subject, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	id := Identity{Name: d.Name, Digest: d.Digest(), FoldsOrigin: folds.Origin, FoldsDigest: folds.Digest()}
	s := &Subject{Dataset: d, Folds: folds, id: id, foldCount: len(folds.All), lambda: d.Lambda}
	s.featureless = len(d.Graphs[0].Labels) == 0 && d.Graphs[0].Attributes == nil
	return s, nil
}

// Load returns a catalogue name or a path as a subject, with the folds that catalog.Folds gives it.
func Load(ctx context.Context, source string, options data.ReadOptions) (*Subject, error) {
	d, err := catalog.Open(ctx, source, options)
	if err != nil {
		return nil, err
	}
	folds, err := catalog.Folds(ctx, d)
	if err != nil {
		return nil, err
	}
	s, err := NewSubject(d, folds)
	if err == nil {
		s.source, s.options = source, options
	}
	return s, err
}

// Recorded returns the version of a catalogue dataset that the built-in records are of. It needs
// no graphs, and nothing new can be computed on it.
func Recorded(name string) (*Subject, error) {
	e, listed := catalog.Lookup(name)
	if !listed {
		return nil, fmt.Errorf("%q is not in the catalogue", name)
	}
	if strings.HasPrefix(e.Name, "reach-") { // making it takes no time
		return Load(context.Background(), name, data.ReadOptions{})
	}
	s := &Subject{
		id: Identity{e.Name, e.Digest, catalog.Published, e.FoldsDigest}, foldCount: 10,
		source: e.Name, lambda: e.Lambda, featureless: e.Featureless,
	}
	if split, isOGB := ogbSplits[e.Name]; isOGB {
		s.id.FoldsOrigin, s.foldCount = "the dataset's "+split+" split", 1
	} else if e.HasOwnSplit() {
		s.id.FoldsOrigin, s.foldCount = catalog.OwnSplit, 1
	}
	return s, nil
}

// LoadOrMUTAG is Load, except that the built-in MUTAG stands in for a dataset that is not to be had.
// The dataset's Notices, and so every caption, then say so.
func LoadOrMUTAG(ctx context.Context, source string) (*Subject, error) {
	s, err := Load(ctx, source, data.ReadOptions{})
	if !errors.Is(err, catalog.ErrUnavailable) {
		return s, err
	}
	if s, err = Load(ctx, "MUTAG", data.ReadOptions{}); err != nil {
		return nil, err
	}
	s.Dataset.Notices = append(s.Dataset.Notices, source+" is not in GRWNN_DATA and could not be downloaded, so MUTAG stands in for it")
	return s, nil
}

func (s *Subject) task() data.Task {
	switch {
	case s.Dataset != nil:
		return s.Dataset.Task()
	case s.id.Name == code2:
		return data.Naming
	}
	return data.Classification
}

// catalogued returns the catalogue's name for these very graphs, or "". Other graphs under such a
// name have no published figures and no built-in records.
func (s *Subject) catalogued() string {
	named, listed := catalog.Lookup(s.id.Name)
	if listed && (named.Digest == s.id.Digest || named.Digest == "") { // ogbg-code2 and the tasks of reach have none
		return named.Name
	}
	for _, e := range catalog.Entries() {
		if e.Digest == s.id.Digest {
			return e.Name
		}
	}
	return ""
}

// asPublished is catalogued, but "" unless the folds are those of the published figures too.
func (s *Subject) asPublished() string {
	name := s.catalogued()
	if e, _ := catalog.Lookup(name); e.FoldsDigest != "" && e.FoldsDigest != s.id.FoldsDigest {
		return ""
	}
	return name
}

// recordFile names the file of built-in records that has a model's runs on the subject.
func (s *Subject) recordFile(model string) store.RecordFile {
	return store.RecordFile{Dataset: s.catalogued(), Model: model}
}

// accuracy names what Metrics.Accuracy is for the subject.
func (s *Subject) accuracy() string { return task.Title(task.Accuracy, s.task()) }

// dataset returns the graphs or, if there are none, what the defaults of a run need to know of them.
func (s *Subject) dataset() *data.Dataset {
	return cmp.Or(s.Dataset, &data.Dataset{Name: s.id.Name, Lambda: s.lambda})
}

// resolve writes out the defaults of a run.
func (s *Subject) resolve(run Run) (Run, error) {
	var err error
	run.Settings, err = run.Settings.Resolve(s.dataset())
	return run, err
}

// setup returns what the keys and the trainings of its runs need.
func (s *Subject) setup() sweep.Setup {
	return sweep.Setup{Dataset: s.dataset(), Folds: s.Folds, Digest: s.id.Digest, FoldsDigest: s.id.FoldsDigest}
}
