//go:build notebooks

package notebooks

import (
	"fmt"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const usualImports = `import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/notebooks/nb"
	"github.com/grwnn/grwnn/plots"
)`

// notebookOf returns a notebook whose first cell imports the project, and whose further cells
// have these sources.
func notebookOf(t testing.TB, sources ...string) *jupyter.Notebook {
	notebook := Must(jupyter.Read(jupyter.StartNotebook))(t)
	notebook.Cells = nil
	for i, source := range append([]string{usualImports}, sources...) {
		notebook.Cells = append(notebook.Cells, codeCell(fmt.Sprint("cell-", i), source))
	}
	return notebook
}
