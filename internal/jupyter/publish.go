package jupyter

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

// publish copies the site into dir, unless that would replace a file that someone else wrote or edited.
func publish(site fs.FS, dir string) error {
	var names, targets []string
	err := fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
			targets = append(targets, filepath.Join(dir, filepath.FromSlash(name)))
		}
		return err
	})
	if err != nil {
		return err
	}
	manifest := cache.Manifest(filepath.Join(dir, ".grwnn-export"))
	if foreign := manifest.Foreign(targets); len(foreign) > 0 {
		return fmt.Errorf("nothing was exported, because it would replace what an export did not write, or what was edited since: %s. "+
			"Move that away, or export to another folder", strings.Join(foreign, ", "))
	}
	for i, target := range targets {
		content, err := fs.ReadFile(site, names[i])
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := manifest.WriteFile(target, content); err != nil {
			return err
		}
	}
	return nil
}
