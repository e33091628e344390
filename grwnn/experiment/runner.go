package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pbnjay/memory"
	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/revision"
	"github.com/grwnn/grwnn/internal/store"
	"github.com/grwnn/grwnn/notebooks/results"
)

// ErrNotRecorded marks runs that have no record and may not or cannot be computed.
var ErrNotRecorded = errors.New("not recorded")

// Runner turns runs into records. The zero value computes what is not recorded, in silence.
type Runner struct {
	// Fresh ignores all records. RecordedOnly computes nothing.
	Fresh, RecordedOnly bool
	// Progress is called after every epoch and every run, one call at a time, with a line for the
	// user and the share of the work that is done.
	Progress func(line string, done float64)

	timedOn string // the machine, if the runs are for their times alone
}

func (r Runner) store() (store.Store, error) {
	if r.Fresh && r.RecordedOnly {
		return store.Store{}, errors.New("fresh and recorded exclude each other")
	}
	dir, err := cache.Path("records")
	return store.Store{Dir: dir, Shipped: results.Files}, err
}

// Do returns the record of each run. It computes the missing ones side by side, and stores each as
// it finishes, so they are kept even if ctx ends first.
func (r Runner) Do(ctx context.Context, subject *Subject, runs []Run) ([]Record, error) {
	kept, err := r.store()
	if err != nil {
		return nil, err
	}
	s := sweep{subject: subject, store: kept, progress: r.Progress, timed: r.timedOn != ""}
	keys, found, missing := make([]string, len(runs)), map[string]*Record{}, map[string]*Record{}
	for i, run := range runs {
		if run.Fold < 0 || run.Fold >= subject.foldCount {
			return nil, fmt.Errorf("there is no fold %d: %s has folds 0 to %d", run.Fold, subject.id.Name, subject.foldCount-1)
		}
		if run, err = subject.resolve(run); err != nil {
			return nil, err
		}
		if keys[i], err = subject.key(run, r.timedOn); err != nil {
			return nil, err
		}
		record, have := &Record{}, false
		if !r.Fresh {
			if have, err = s.store.Get(keys[i], record); err != nil {
				return nil, fmt.Errorf("%w; a fresh run replaces it", err)
			}
		}
		if found[keys[i]] = record; !have {
			*record = Record{Data: subject.id, Run: run, Revision: revision.Of(run.Settings.Model), New: true}
			missing[keys[i]] = record
		}
	}
	if len(missing) > 0 {
		if r.RecordedOnly || subject.Dataset == nil {
			return nil, fmt.Errorf("%d of %d runs on %s are %w", len(missing), len(found), subject.id.Name, ErrNotRecorded)
		}
		if err := s.compute(ctx, missing); err != nil {
			return nil, err
		}
	}
	records := make([]Record, len(runs))
	for i, key := range keys {
		records[i] = *found[key]
	}
	return records, nil
}

// sweep computes a set of runs.
type sweep struct {
	subject  *Subject
	store    store.Store
	progress func(string, float64)
	timed    bool

	mutex          sync.Mutex
	start          time.Time
	finished, runs int
	done, work     float64
}

// epochCost guesses an epoch's time, in no unit. It only orders runs and weighs progress.
func epochCost(s grwnn.Settings) float64 { return float64(100 + s.HiddenGraphs*s.HiddenVertices) }

func cost(r *Record) float64 { return epochCost(r.Settings) * float64(max(1, r.Settings.Epochs)) }

// compute fills in the records, the costliest first, so that no core waits for one long run at the end.
func (s *sweep) compute(ctx context.Context, records map[string]*Record) error {
	keys := slices.SortedFunc(maps.Keys(records), func(a, b string) int {
		x, y := records[a], records[b]
		return cmp.Or(cmp.Compare(cost(y), cost(x)), cmp.Compare(y.Settings.Lambda, x.Settings.Lambda), x.Fold-y.Fold, cmp.Compare(a, b))
	})
	s.start, s.runs = time.Now(), len(keys)
	workers := min(len(keys), backend.Cores)
	for _, record := range records {
		s.work += cost(record)
		workers = min(workers, s.fitInMemory(record.Settings))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, key := range keys {
		records[key].SideBySide = workers
		group.Go(func() error { return s.train(ctx, key, records[key]) })
	}
	return group.Wait()
}

// fitInMemory returns how many such runs fit into half of the machine's memory, and at least 1.
// A step holds about ten tensors of n·c·N values, and a large batch has twice the mean n.
func (s *sweep) fitInMemory(settings grwnn.Settings) int {
	graphs, vertices := s.subject.Dataset.Graphs, 0
	for _, g := range graphs {
		vertices += g.Order()
	}
	rows := 2 * float64(vertices) * min(1, float64(max(1, settings.Batch))/float64(len(graphs)))
	return max(1, int(float64(memory.TotalMemory())/2/(10*4*rows*float64(max(1, settings.HiddenGraphs*settings.HiddenVertices, 2*settings.Layers*settings.Width)))))
}

func (s *sweep) train(ctx context.Context, key string, record *Record) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	left := cost(record) // not all of it is reported by epoch, if the run stops early or has none
	epoch, fold := epochCost(record.Settings), s.subject.Folds.All[record.Fold]
	if s.timed {
		fold.Validation, fold.Test = nil, nil
	}
	model, err := grwnn.Fit(ctx, s.subject.Dataset, fold, record.Settings, func(m *grwnn.Model) {
		if resumed := m.Report.Resumed; resumed > 0 && len(m.Report.Epochs) == resumed+1 {
			held := float64(resumed) * epoch
			left -= held
			s.spare(held)
		}
		if len(m.Report.Epochs) > 0 {
			left -= epoch
			s.advance(epoch, 0)
		}
	})
	if err != nil {
		return err
	}
	if model.Settings != record.Settings {
		record.Selected = &model.Settings
	}
	record.Report, record.Finished = model.Report, time.Now().UTC().Truncate(time.Second)
	if err := s.store.Put(key, record); err != nil {
		return err
	}
	// Read back, the numbers are rounded as they will be for every later reader.
	if _, err := s.store.Get(key, record); err != nil {
		return err
	}
	s.advance(left, 1)
	return nil
}

// spare leaves work that a checkpoint held out of the estimate of the time left.
func (s *sweep) spare(work float64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.work -= work
}

func (s *sweep) advance(work float64, runs int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done, s.finished = s.done+work, s.finished+runs
	if s.progress == nil {
		return
	}
	share, elapsed := min(s.done/s.work, 0.999), time.Since(s.start)
	if s.finished == s.runs {
		share = 1
	}
	line := fmt.Sprintf("%s: %d of %d runs finished, %d%% of the work, %v", s.subject.id.Name, s.finished, s.runs, int(100*share), elapsed.Round(time.Second))
	if share > 0.05 && share < 1 {
		line += fmt.Sprintf(", about %v left", time.Duration(float64(elapsed)*(1-share)/share).Round(time.Second))
	}
	s.progress(line, share)
}
