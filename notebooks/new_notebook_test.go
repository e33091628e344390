//go:build notebooks

package notebooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// readmeLines returns the README's Go, and the number of graphs that it opens. Without the real datasets
// those are MUTAG's, so that nothing is downloaded.
func readmeLines(t *testing.T) (lines, graphs string) {
	lines = Page{Text: string(Must(os.ReadFile("../README.md"))(t))}.Blocks("go")[0]
	if os.Getenv("GRWNN_DATA") == "" {
		return strings.ReplaceAll(lines, "ENZYMES", "MUTAG"), "188"
	}
	return lines, "600"
}

// pasteAndRun puts text into the first cell, presses Shift+Enter, and waits for the cell's end.
func (d lab) pasteAndRun(text string) {
	d.MustElement(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell .cm-content").MustFocus()
	d.MustInsertText(text)
	d.KeyActions().Press(input.ShiftLeft).Type(input.Enter).MustDo()
	d.MustWait(`() => window.jupyterapp.shell.currentWidget.content.model.cells.get(0).executionCount > 0`)
}

func TestInABrowserANewNotebookRunsTheREADME(t *testing.T) {
	lines, graphs := readmeLines(t)
	visit(t, func() string {
		return serveWith(t, func(j *jupyter.Jupyter) {
			for _, name := range []string{"lesson_test.go", "mine.go"} {
				Must(0, os.WriteFile(filepath.Join(j.Notebooks, name), nil, 0o644))(t)
			}
		})
	}, func(page *rod.Page) {
		d := lab{Page: page}
		d.MustElementR(".jp-DirListing-itemText", "^mine.go$")
		if listing := d.MustElement(".jp-DirListing-content").MustText(); strings.Contains(listing, "_test.go") {
			t.Errorf("the file browser shows %q", listing)
		}

		d.MustWait(`() => window.jupyterapp?.shell.currentWidget?.content?.widgets?.length > 0`)
		d.command("launcher:create")
		d.MustElement(`.jp-LauncherCard[data-category="Notebook"][title^="Go"]`).MustClick()
		d.MustWait(`() => {
			const panel = window.jupyterapp.shell.currentWidget;
			return panel?.context?.path === 'Untitled.ipynb' && panel.sessionContext.session?.kernel?.connectionStatus === 'connected'
		}`)
		d.command("inspector:open") // it asks for help at each move of the cursor, in an empty cell too
		d.MustElement(".jp-Inspector")

		// The README's lines show nothing, so one more follows them.
		d.pasteAndRun(lines + `fmt.Println(len(nb.Must(model.Predict(ctx, d.Graphs...))), "predictions")`)
		if outputs := d.outputs(0); !strings.Contains(outputs, graphs+" predictions") {
			t.Errorf("want %s predictions, got %s", graphs, outputs)
		}
		if notices := d.MustEval(`() => document.body.innerText`).Str(); strings.Contains(notices, "Jupyter news") {
			t.Error("a pop-up asks about Jupyter's news")
		}
	})
}
