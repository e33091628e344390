package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// attempt names the lock and the note of a run that has begun and has no record yet.
func (s Store) attempt(key string) (lock *flock.Flock, note string) {
	path := filepath.Join(filepath.Dir(s.Dir), "attempts", key)
	return flock.New(path + ".lock"), path + ".txt"
}

// Attempt calls compute once no other process is at that key, and leaves a note unless it succeeds.
// Where the cache cannot be written, it does without the lock and the note.
func (s Store) Attempt(ctx context.Context, key string, compute func() error) error {
	lock, note := s.attempt(key)
	defer lock.Close()
	if os.MkdirAll(filepath.Dir(note), 0o755) == nil {
		_, _ = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	_ = os.WriteFile(note, []byte("it was killed"), 0o644) // what stands if nothing more is written
	err := compute()
	switch {
	case err == nil:
		_, _ = os.Remove(note), os.Remove(lock.Path()) // beside a record they are never read
	case ctx.Err() != nil:
		_ = os.WriteFile(note, []byte("it was stopped"), 0o644)
	default:
		_ = os.WriteFile(note, []byte(err.Error()), 0o644)
	}
	return err
}

// Attempted tells whether a process is at a run that has no record, or else why the last one failed.
func (s Store) Attempted(key string) (running bool, failure string, err error) {
	lock, note := s.attempt(key)
	text, err := os.ReadFile(note)
	if errors.Is(err, fs.ErrNotExist) {
		return false, "", nil
	} else if err != nil {
		return false, "", err
	}
	defer lock.Close()
	if free, err := lock.TryRLock(); err != nil || !free {
		return err == nil, "", err
	}
	return false, string(text), nil
}
