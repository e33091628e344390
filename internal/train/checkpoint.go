package train

import (
	"context"
	"encoding/gob"
	"io"
	"sync"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/cache"
)

// CheckpointEvery is the least time between two checkpoints, and before the first. Tests lower it.
var CheckpointEvery = 5 * time.Second

type afresh struct{}

// Afresh marks a context, so that the trainings under it ignore their checkpoints.
func Afresh(ctx context.Context) context.Context { return context.WithValue(ctx, afresh{}, true) }

// IsAfresh reports whether the context has that mark.
func IsAfresh(ctx context.Context) bool { return ctx.Value(afresh{}) != nil }

// Checkpoint keeps an unfinished training's state in the cache. That only saves time, so any fault
// with it is passed over, and the training starts anew.
type Checkpoint struct {
	// AtEnd also keeps the state after the last epoch, for a training that is one of several.
	AtEnd bool

	entry   cache.Entry
	dataset func() string // its digest, which a short training never needs
	last    time.Time
}

type savedProgress struct {
	Dataset  string
	Progress Progress
}

// NewCheckpoint returns that of a training on a dataset. The key stands for all else that decides its numbers.
func NewCheckpoint(key string, d *data.Dataset) *Checkpoint {
	return &Checkpoint{entry: cache.Entry{Folder: "checkpoints", Name: key + ".gob"}, dataset: sync.OnceValue(d.Digest), last: time.Now()}
}

// Load returns the state in which an earlier training was stopped, unless the context is Afresh.
func (c *Checkpoint) Load(ctx context.Context) (p Progress, found bool) {
	var saved savedProgress
	found = !IsAfresh(ctx) && c.entry.Read(func(content *io.SectionReader) error { return gob.NewDecoder(content).Decode(&saved) })
	return saved.Progress, found && saved.Dataset == c.dataset()
}

func (c *Checkpoint) isDue(lastEpoch bool) bool {
	return c != nil && (c.AtEnd && lastEpoch || time.Since(c.last) >= CheckpointEvery)
}

func (c *Checkpoint) save(p Progress) {
	_ = c.entry.Write(func(file io.Writer) error { return gob.NewEncoder(file).Encode(savedProgress{c.dataset(), p}) })
	c.last = time.Now()
}

// Remove deletes it from the cache.
func (c *Checkpoint) Remove() { c.entry.Remove() }
