package grwnn

import (
	"context"
	"encoding/gob"
	"io"
	"sync"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/train"
)

// checkpointEvery is the least time between two checkpoints, and before the first.
var checkpointEvery = 5 * time.Second

// Afresh returns a context under which [Fit] ignores checkpoints, so that a training starts at its
// first epoch even if an earlier one was stopped.
func Afresh(ctx context.Context) context.Context { return train.Afresh(ctx) }

// checkpoints keeps an unfinished training's state in the cache. That only saves time, so any fault
// with it is passed over, and the training starts anew.
type checkpoints struct {
	entry   cache.Entry
	dataset func() string // its digest, which a short training never needs
	last    time.Time
}

type checkpoint struct {
	Dataset  string
	Progress train.Progress
	Epochs   History
}

func newCheckpoints(d *data.Dataset, fold data.Fold, m *Model) (*checkpoints, error) {
	key, err := store.Key(map[string]any{
		"checkpoint": 2, "name": d.Name, "task": m.task, "fold": fold, "settings": m.Settings, "backend": m.Report.Backend,
		"revision": m.Settings.family().Revision, "program": m.learnt.Fingerprint + m.learnt.Prepared,
	})
	entry := cache.Entry{Folder: "checkpoints", Name: key + ".gob"}
	return &checkpoints{entry, sync.OnceValue(d.Digest), time.Now()}, err
}

func (c *checkpoints) load() (saved checkpoint, found bool) {
	found = c.entry.Read(func(content *io.SectionReader) error { return gob.NewDecoder(content).Decode(&saved) })
	return saved, found && saved.Dataset == c.dataset()
}

// offer saves the state if it is time to, or if it is urgent.
func (c *checkpoints) offer(progress func() train.Progress, epochs History, urgent bool) {
	if !urgent && time.Since(c.last) < checkpointEvery {
		return
	}
	state := checkpoint{c.dataset(), progress(), epochs}
	_ = c.entry.Write(func(file io.Writer) error { return gob.NewEncoder(file).Encode(state) })
	c.last = time.Now()
}

func (c *checkpoints) remove() { c.entry.Remove() }
