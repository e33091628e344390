package experiment

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/sweep"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/sweep/worker"
)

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
	// SideBySide is the most runs that were on the machine at once, which bears on the times.
	SideBySide int       `json:"side_by_side"`
	Finished   time.Time `json:"finished"`
	// New is true if the run was computed just now.
	New bool `json:"-"`
}

// recordSet has the records that were read or made so far for one subject. It is a [sweep.Records].
type recordSet struct {
	subject *Subject
	store   store.Store
	// mustStore makes it an error if a record cannot be stored. Otherwise that only costs the next call's time.
	mustStore    bool
	tellUnstored sync.Once

	mutex sync.Mutex
	byKey map[string]*Record
}

// get returns nil if there is no record yet.
func (s *recordSet) get(key string) *Record {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.byKey[key]
}

func (s *recordSet) add(key string, r *Record) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.byKey[key] = r
}

// Find reads a run's record from the store.
func (s *recordSet) Find(run sweep.Run) (found bool, err error) {
	r := &Record{}
	found, err = s.store.Get(s.subject.recordFile(run.Settings.Model), run.Key, r)
	if found {
		r.Settings = model.FromFile(r.Settings)
		s.add(run.Key, r)
	}
	return found, err
}

// Keep makes and stores a run's record, and rounds its numbers as they will be for every later reader.
func (s *recordSet) Keep(run sweep.Run, trained worker.Trained, sideBySide int) error {
	r := &Record{
		Data: s.subject.id, Run: Run{run.Fold, run.Settings}, Revision: run.Settings.Family().Revision, Report: trained.Report,
		SideBySide: sideBySide, Finished: time.Now().UTC().Truncate(time.Second), New: true,
	}
	if trained.Settings != run.Settings {
		r.Selected = &trained.Settings
	}
	if err := s.store.Put(run.Key, r); err != nil {
		if s.mustStore {
			return err
		}
		s.tellUnstored.Do(func() {
			fmt.Fprintln(os.Stderr, "Notice: the runs cannot be kept, so they will be trained again next time:", err)
		})
	}
	s.add(run.Key, r)
	return store.Round(r)
}
