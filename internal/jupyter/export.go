package jupyter

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"codeberg.org/go-fonts/stix/stix2mathregular"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/playground"
)

var (
	//go:embed pages.py
	pagesScript string
	//go:embed site.css
	siteStyle string
	//go:embed font-licence.txt
	fontLicence []byte
)

// Export writes the playground and the notebooks with their saved outputs to dir as a static site. For
// students it leaves the solutions out, and also writes the notebooks themselves so, to dir/notebooks.
// If it would replace a file that no export wrote, it writes nothing.
func Export(ctx context.Context, dir string, students bool, progress io.Writer) error {
	source, err := Source(ctx)
	if err != nil {
		return err
	}
	if _, err := lab.Ensure(ctx, progress); err != nil {
		return err
	}
	draft, err := os.MkdirTemp("", "grwnn-site")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := writeSite(ctx, source, draft, students); err != nil {
		return err
	}
	return publish(os.DirFS(draft), dir)
}

// writeSite fills an empty folder.
func writeSite(ctx context.Context, source, dir string, students bool) error {
	index, err := playground.Build(ctx, source)
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"index.html": index, "fonts/STIXTwoMath-Regular.otf": stix2mathregular.TTF, "fonts/OFL.txt": fontLicence,
	} {
		if err := writeBelow(dir, name, content); err != nil {
			return err
		}
	}

	notebooks := filepath.Join(source, "notebooks")
	if students {
		for _, name := range notebooksIn(notebooks) {
			text, err := withoutSolutions(filepath.Join(notebooks, name))
			if err != nil {
				return err
			}
			if err := writeBelow(dir, "notebooks/"+name, text); err != nil {
				return err
			}
		}
		notebooks = filepath.Join(dir, "notebooks")
	}
	tableStyle, err := os.ReadFile(filepath.Join(source, "plots", "table.css"))
	if err != nil {
		return err
	}
	style := playground.Theme + string(tableStyle) + siteStyle
	return cache.Run(ctx, nil, cache.Python(), "-I", "-c", pagesScript, dir, filepath.Join(notebooks, StartNotebook), style)
}

func withoutSolutions(name string) ([]byte, error) {
	notebook, err := Read(name)
	if err != nil {
		return nil, err
	}
	notebook.Cells = slices.DeleteFunc(notebook.Cells, func(c Cell) bool { return c.Tagged(Solution) })
	return notebook.encode()
}

// writeBelow writes the file with this slash-separated name, and the folders that lead to it.
func writeBelow(dir, name string, content []byte) error {
	path := filepath.Join(dir, filepath.FromSlash(name))
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), cache.WriteFile(path, content))
}
