//go:build notebooks

package notebooks

import (
	"path/filepath"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestEveryOtherNotebookRuns(t *testing.T) {
	for _, name := range Must(filepath.Glob("*.ipynb"))(t) {
		if name != jupyter.StartNotebook {
			t.Run(name, func(t *testing.T) { execute(t, name) })
		}
	}
}
