// Package experiment runs cross-validations and the paper's exhibits.
//
// Costly work is a [Run], and its [Record] is kept in the cache under a key made of everything that
// decides its numbers. The records of the exhibits at level standard are built in. So nothing is
// computed twice, and an interrupted experiment goes on from its last finished run.
package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/task"
)

// Subject is a dataset with its folds.
type Subject struct {
	// Dataset and Folds are nil for a subject that only has records.
	Dataset *data.Dataset
	Folds   *data.Folds

	id                Identity
	foldCount         int
	lambda, maxDegree float64
	featureless       bool
	// validationOnly is set in the copy on which a study of that kind runs.
	validationOnly bool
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
	s := &Subject{Dataset: d, Folds: folds, id: Identity{d.Name, d.Digest(), folds.Origin, folds.Digest()}, foldCount: len(folds.All), lambda: d.Lambda}
	s.featureless = len(d.Graphs[0].Labels) == 0 && d.Graphs[0].Attributes == nil
	for _, g := range d.Graphs {
		degrees := make([]float64, g.Order())
		g.MulVec(degrees, slices.Repeat([]float64{1}, g.Order()))
		s.maxDegree = max(s.maxDegree, slices.Max(degrees))
	}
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
	return NewSubject(d, folds)
}

// Recorded returns the version of a catalogue dataset that the built-in records are of. It needs
// no graphs, and nothing new can be computed on it.
func Recorded(name string) (*Subject, error) {
	e, listed := catalog.Lookup(name)
	if !listed {
		return nil, fmt.Errorf("%q is not in the catalogue", name)
	}
	s := &Subject{
		id: Identity{e.Name, e.Digest, catalog.Published, e.FoldsDigest}, foldCount: 10,
		lambda: e.Lambda, maxDegree: float64(e.MaxDegree), featureless: e.Featureless,
	}
	if split, isOGB := ogbSplits[e.Name]; isOGB {
		s.id.FoldsOrigin, s.foldCount = "the dataset's "+split+" split", 1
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
	if listed && (named.Digest == s.id.Digest || named.Digest == "") { // that of ogbg-code2 is not known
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

// shelf names the file of built-in records that has a model's runs on the subject.
func (s *Subject) shelf(model string) store.Shelf {
	return store.Shelf{Dataset: s.catalogued(), Model: model}
}

// accuracy names what Metrics.Accuracy is for the subject.
func (s *Subject) accuracy() string { return task.Title(task.Accuracy, s.task()) }

// Run is one training.
type Run struct {
	Fold     int            `json:"fold"`
	Settings grwnn.Settings `json:"settings"`
}

// Record is a finished Run, with its settings written out.
type Record struct {
	Data Identity `json:"data"`
	Run
	Revision int `json:"revision"`
	grwnn.Report
	// Selected holds the settings that a kernel model chose on the validation graphs.
	Selected *grwnn.Settings `json:"selected,omitzero"`
	// SideBySide is the most runs that shared the machine, which bears on the times.
	SideBySide int       `json:"side_by_side"`
	Finished   time.Time `json:"finished"`
	// New is true if the run was computed just now.
	New bool `json:"-"`
}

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

// key identifies a resolved run. A setting at its default is left out, so that a new option does
// not orphan old records. A timing's key has its machine too, and a registered architecture's its program.
func (s *Subject) key(ctx context.Context, run Run, timedOn string) (string, error) {
	defaults, err := grwnn.Settings{Preset: "paper"}.Resolve(nil)
	if err != nil {
		return "", err
	}
	var objects [2]map[string]json.RawMessage
	text, err := json.Marshal([]any{model.InKey(model.Settings(run.Settings), s.dataset()), defaults})
	if err != nil {
		return "", err
	}
	if err := json.Unmarshal(text, &objects); err != nil {
		return "", err
	}
	maps.DeleteFunc(objects[0], func(name string, value json.RawMessage) bool { return string(value) == string(objects[1][name]) })
	identity := map[string]any{
		"dataset": s.id.Digest, "folds": s.id.FoldsDigest, "fold": run.Fold,
		"model": run.Settings.Model, "revision": family(run.Settings).Revision, "settings": objects[0],
	}
	maps.Copy(identity, s.undigested(run))
	program, err := model.Fingerprint(ctx, model.Settings(run.Settings), s.Dataset)
	if err != nil {
		return "", err
	}
	if program != "" {
		identity["program"] = program
	}
	if s.validationOnly {
		identity["validation only"] = true
	}
	if timedOn != "" {
		identity["timed on"] = timedOn
	}
	return store.Key(identity)
}
