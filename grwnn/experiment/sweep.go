package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	"github.com/grwnn/grwnn/internal/train"
)

// sweep computes a set of runs.
type sweep struct {
	subject      *Subject
	store        store.Store
	progress     func(string, float64)
	timed, fresh bool
	forRecords   bool

	tellUnkept     sync.Once
	mutex          sync.Mutex
	start          time.Time
	finished, runs int
	done, work     float64
}

// epochCost guesses an epoch's time, in no unit. It only orders runs and weighs progress.
func epochCost(s grwnn.Settings) float64 { return float64(100 + s.HiddenGraphs*s.HiddenVertices) }

func cost(r *Record) float64 {
	return epochCost(r.Settings) * float64(max(1, r.Settings.Epochs)*max(1, r.Settings.Ensemble))
}

// compute fills in the records, the costliest first, so that no core waits for one long run at the end.
func (s *sweep) compute(ctx context.Context, records map[string]*Record) error {
	keys := slices.SortedFunc(maps.Keys(records), func(a, b string) int {
		x, y := records[a], records[b]
		return cmp.Or(cmp.Compare(cost(y), cost(x)), cmp.Compare(y.Settings.Lambda, x.Settings.Lambda), x.Fold-y.Fold, cmp.Compare(a, b))
	})
	s.start, s.runs = time.Now(), len(keys)
	workers, err := planWorkers(ctx, s.subject, records)
	if err != nil {
		return err
	}
	if s.fresh {
		ctx = grwnn.Afresh(ctx)
	}
	queue := make(chan string, len(keys))
	for _, key := range keys {
		s.work += cost(records[key])
		records[key].SideBySide = workers.count
		queue <- key
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	cohorts := workers.seat()
	for i := range workers.count {
		group.Go(func() error {
			if len(cohorts) > 0 {
				return s.workIn(ctx, cohorts[i%len(cohorts)], queue, records)
			}
			var trainer worker.Trainer = worker.Here{Dataset: s.subject.Dataset}
			if workers.apart {
				process, err := worker.Start(s.subject.Dataset, i, workers.count)
				if err != nil {
					return err
				}
				defer process.Close()
				trainer = process
			}
			for key := range queue {
				if err := s.store.Attempt(ctx, key, func() error { return s.train(ctx, trainer, key, records[key]) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// workIn trains the runs of the queue in a cohort.
func (s *sweep) workIn(ctx context.Context, cohort *train.Cohort, queue <-chan string, records map[string]*Record) error {
	defer cohort.Leave()
	for key := range queue {
		// Another process may hold this run while it waits for one of ours, so the cohort must go on meanwhile.
		away := time.AfterFunc(time.Second, cohort.Leave)
		err := s.store.Attempt(ctx, key, func() error {
			if !away.Stop() {
				cohort.Return()
			}
			return s.train(cohort.Join(ctx), worker.Here{Dataset: s.subject.Dataset}, key, records[key])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) train(ctx context.Context, trainer worker.Trainer, key string, record *Record) error {
	shelf := s.subject.shelf(record.Settings.Model)
	left := cost(record) // not all of it is reported by epoch, if the run stops early or has none
	if !s.fresh {        // another process may have done it meanwhile
		if have, err := s.store.Get(shelf, key, record); have || err != nil {
			s.advance(left, 1)
			return err
		}
	}
	epoch, fold := epochCost(record.Settings), s.subject.Folds.All[record.Fold]
	if s.timed {
		fold.Validation, fold.Test = nil, nil
	}
	if s.subject.validationOnly {
		fold.Test = nil
	}
	model, err := trainer.Train(ctx, fold, record.Settings, func(done, resumed int) {
		if resumed > 0 && done == resumed+1 {
			held := float64(resumed) * epoch
			left -= held
			s.spare(held)
		}
		left -= epoch
		s.advance(epoch, 0)
	})
	if err != nil {
		return err
	}
	if model.Settings != record.Settings {
		record.Selected = &model.Settings
	}
	record.Report, record.Finished = model.Report, time.Now().UTC().Truncate(time.Second)
	if err := s.keep(key, record); err != nil {
		return err
	}
	s.advance(left, 1)
	return nil
}

// keep stores a record, and rounds its numbers as they will be for every later reader. A cache that is
// full or cannot be written costs only the next call's time, unless the record is all that is asked for.
func (s *sweep) keep(key string, record *Record) error {
	if err := s.store.Put(key, record); err != nil && s.forRecords {
		return err
	} else if err != nil {
		s.tellUnkept.Do(func() {
			fmt.Fprintln(os.Stderr, "Notice: the runs cannot be kept, so they will be trained again next time:", err)
		})
	}
	return store.Round(record)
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
