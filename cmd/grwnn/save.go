package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/cache"
)

// checkModelFile finds out before a long training whether its result could be saved.
func checkModelFile(name string) error {
	err := checkReplaceable(name)
	if err == nil {
		err = checkOutputFolder(filepath.Dir(name))
	}
	if err != nil {
		return fmt.Errorf("cannot save to %s: %w", name, err)
	}
	return nil
}

// checkReplaceable allows a new file, an empty one and an earlier model.
func checkReplaceable(name string) error {
	if _, last := filepath.Split(name); last == "" || last == "." || last == ".." {
		return fmt.Errorf("that is a folder; name a file, such as %s", filepath.Join(name, "model.grwnn"))
	}
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	mark := []byte(`{"grwnn_format"`)
	start, err := io.ReadAll(io.LimitReader(file, int64(len(mark))))
	if err == nil && !bytes.HasPrefix(mark, start) {
		return errors.New("it is not a saved model, and would be lost; name another file")
	}
	return err
}

// checkOutputFolder creates a folder and tries writing to it.
func checkOutputFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	trial, err := os.MkdirTemp(dir, ".grwnn")
	if err != nil {
		return err
	}
	return os.Remove(trial)
}

// saveModel saves to the named file. If that fails it tries the cache and the temporary folder, and
// the error says where the model is. It calls dropCheckpoint once the model is in some file.
func saveModel(model *grwnn.Model, name string, dropCheckpoint func()) error {
	failure := checkModelFile(name) // again, since much may have changed during the training
	if failure == nil {
		failure = model.Save(name)
	}
	if failure == nil {
		dropCheckpoint()
		return nil
	}
	inCache, _ := cache.Path("unsaved") // with no cache, the temporary folder is left
	for _, dir := range []string{cmp.Or(inCache, os.TempDir()), os.TempDir()} {
		if rescued, err := saveIn(dir, model); err == nil {
			dropCheckpoint()
			return fmt.Errorf("%w; the model is in %s instead", failure, rescued)
		}
	}
	return fmt.Errorf("%w; free some space and give the same command, which goes on from the last checkpoint", failure)
}

// saveIn saves to a new file in a folder.
func saveIn(dir string, model *grwnn.Model) (name string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "model-*.grwnn")
	if err != nil {
		return "", err
	}
	if err := cmp.Or(file.Close(), model.Save(file.Name())); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
