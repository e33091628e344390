package jupyter

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// Warm runs the start page and the lessons that use a backend, so that a reader finds their programs
// compiled. A program's shapes follow from a cell's data and settings, so nothing short of the cells
// themselves would do. The notebooks of the exhibits are left out, since they may download datasets.
func (j *Jupyter) Warm(ctx context.Context, progress io.Writer) error {
	b, err := backend.Open(ctx)
	if err != nil || !programs.Kept() {
		return err
	}
	dir := filepath.Join(j.source, "notebooks")
	lessons, _ := fs.Glob(os.DirFS(dir), "[0-9][0-9]-*.ipynb") // only a bad pattern is an error
	for _, name := range lessons {
		notebook, err := Read(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if err := j.warm(ctx, name, notebook, b.Hardware, progress); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

var usesBackend = regexp.MustCompile(`\b(grwnn|probe)\.[A-Z]`)

// warm leaves a mark among the programs, so that it works once, and again if they are deleted.
func (j *Jupyter) warm(ctx context.Context, name string, notebook *Notebook, hardware string, progress io.Writer) error {
	code := ""
	for _, cell := range notebook.Cells {
		if cell["cell_type"] == "code" {
			code += cell.Source()
		}
	}
	if !usesBackend.MatchString(code) {
		return nil
	}
	mark, err := cache.Path(programs.Folder, fmt.Sprintf("warmed-%x", sha256.Sum256([]byte(Version()+hardware+code))))
	if err != nil {
		return err
	}
	if _, err := os.Stat(mark); err == nil {
		return nil
	}
	fmt.Fprintln(progress, "Compiling the programs of", name)

	// The lesson runs in a folder and a cache of its own, and leaves no file or record of the reader's behind.
	scratch, err := os.MkdirTemp("", "grwnn-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := programs.Share(scratch); err != nil {
		return err
	}
	apart := *j
	apart.Notebooks = scratch
	apart.env = append(slices.Clone(j.env), "GRWNN_CACHE="+scratch)
	if _, err := apart.Execute(ctx, notebook); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o600)
}
