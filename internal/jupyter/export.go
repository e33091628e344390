package jupyter

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

//go:embed pages.py
var pagesScript string

// Export writes the notebooks with their saved outputs to dir as a static site. For students it
// leaves the solutions out, and also writes the notebooks themselves so, to dir/notebooks.
func Export(ctx context.Context, dir string, students bool, progress io.Writer) error {
	source, err := Source(ctx)
	if err != nil {
		return err
	}
	names := notebooksIn(filepath.Join(source, "notebooks"))
	for i, name := range names {
		names[i] = filepath.Join(source, "notebooks", name)
		if students {
			handout := filepath.Join(dir, "notebooks", name)
			if err := copyWithoutSolutions(names[i], handout); err != nil {
				return err
			}
			names[i] = handout
		}
	}
	if _, err := lab.Ensure(ctx, progress); err != nil {
		return err
	}
	if err := cache.Run(ctx, nil, cache.Python(), append([]string{"-I", "-c", pagesScript, dir}, names...)...); err != nil {
		return err
	}
	start, err := os.ReadFile(filepath.Join(dir, strings.TrimSuffix(StartNotebook, ".ipynb")+".html"))
	if err != nil {
		return err
	}
	return cache.WriteFile(filepath.Join(dir, "index.html"), start)
}

// copyWithoutSolutions never replaces a different file, which may hold someone's work.
func copyWithoutSolutions(from, to string) error {
	notebook, err := Read(from)
	if err != nil {
		return err
	}
	notebook.Cells = slices.DeleteFunc(notebook.Cells, func(c Cell) bool { return c.Tagged(Solution) })
	text, err := notebook.encode()
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(to); err == nil && !bytes.Equal(old, text) {
		return fmt.Errorf("%s exists and differs: move it, or export to another folder", to)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), cache.WriteFile(to, text))
}
