package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pbnjay/memory"
	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/store"
)

// sweep computes a set of runs.
type sweep struct {
	subject      *Subject
	store        store.Store
	progress     func(string, float64)
	timed, fresh bool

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
		group.Go(func() error {
			return s.store.Attempt(ctx, key, func() error { return s.train(ctx, key, records[key]) })
		})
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
	left := cost(record) // not all of it is reported by epoch, if the run stops early or has none
	if !s.fresh {        // another process may have done it meanwhile
		if have, err := s.store.Get(key, record); have || err != nil {
			s.advance(left, 1)
			return err
		}
	}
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
