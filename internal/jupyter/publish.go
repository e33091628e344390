package jupyter

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// manifestName is a file in the site's folder. It has a line for each file that an export has written
// there, with the SHA-256 of its content, so that a later export knows what it may replace.
const manifestName = ".grwnn-export"

func manifestLine(name string, content []byte) []byte {
	return fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(content), name)
}

// publish copies the site into dir, unless that would replace a file that someone else wrote or edited.
func publish(site fs.FS, dir string) error {
	files, err := readAll(site)
	if err != nil {
		return err
	}
	manifest, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var foreign []string
	for _, file := range files {
		if line := manifestLine(file.name, file.content); !bytes.Contains(manifest, line) {
			manifest = append(manifest, line...)
		}
		path := filepath.Join(dir, filepath.FromSlash(file.name))
		old, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if !bytes.Contains(manifest, manifestLine(file.name, old)) {
			foreign = append(foreign, path)
		}
	}
	if len(foreign) > 0 {
		return fmt.Errorf("nothing was exported, because it would replace what an export did not write, or what was edited since: %s. "+
			"Move that away, or export to another folder", strings.Join(foreign, ", "))
	}

	// The manifest goes first and keeps its old lines, so that an interrupted export can be repeated.
	if err := writeBelow(dir, manifestName, manifest); err != nil {
		return err
	}
	for _, file := range files {
		if err := writeBelow(dir, file.name, file.content); err != nil {
			return err
		}
	}
	return nil
}

type siteFile struct {
	name    string
	content []byte
}

func readAll(site fs.FS) (files []siteFile, err error) {
	err = fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(site, name)
		files = append(files, siteFile{name, content})
		return err
	})
	return files, err
}
