package grwnn

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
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
	path    string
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
	if err != nil {
		return nil, err
	}
	path, err := cache.Path("checkpoints", key+".gob")
	return &checkpoints{path, sync.OnceValue(d.Digest), time.Now()}, err
}

const checksumDigits = 8

func stamp(text []byte) []byte {
	return fmt.Appendf(nil, "%0*x", checksumDigits, crc32.ChecksumIEEE(text))
}

func (c *checkpoints) load() (saved checkpoint, found bool) {
	text, _ := os.ReadFile(c.path)
	if len(text) < checksumDigits || !bytes.HasPrefix(text, stamp(text[checksumDigits:])) {
		return saved, false
	}
	err := gob.NewDecoder(bytes.NewReader(text[checksumDigits:])).Decode(&saved)
	return saved, err == nil && saved.Dataset == c.dataset()
}

// offer saves the state if it is time to, or if it is urgent.
func (c *checkpoints) offer(progress func() train.Progress, epochs History, urgent bool) {
	if !urgent && time.Since(c.last) < checkpointEvery {
		return
	}
	var text bytes.Buffer
	if gob.NewEncoder(&text).Encode(checkpoint{c.dataset(), progress(), epochs}) == nil && os.MkdirAll(filepath.Dir(c.path), 0o755) == nil {
		_ = cache.WriteFile(c.path, append(stamp(text.Bytes()), text.Bytes()...))
	}
	c.last = time.Now()
}

func (c *checkpoints) remove() { _ = os.Remove(c.path) }
