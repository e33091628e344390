package jupyter

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

var notebookLink = regexp.MustCompile(`\]\(([\w-]+\.ipynb)\)`)

// Trust tells JupyterLab that it may run the scripts in the saved outputs of the project's own notebooks,
// so that their controls and downloads work before any cell has run. Jupyter trusts a notebook by its
// content, so this reaches exact copies and nothing else. The project's own are the start page and
// those that it links to: a clone's folder may also hold a stranger's.
func (j *Jupyter) Trust(ctx context.Context) error {
	dir := filepath.Join(j.source, "notebooks")
	start, err := os.ReadFile(filepath.Join(dir, StartNotebook))
	if err != nil {
		return err
	}
	names := []string{StartNotebook}
	for _, link := range notebookLink.FindAllSubmatch(start, -1) {
		names = append(names, string(link[1]))
	}
	cmd := j.command(ctx, "nbformat.sign", names...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("signing the notebooks: %w\n%s", err, output)
	}
	return nil
}
