//go:build notebooks

package notebooks

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// chemistsFiles returns a table of chains whose solubility falls by 0.5 with each carbon atom, and one of new molecules.
func chemistsFiles(t *testing.T) (assay, library string) {
	dir, text := t.TempDir(), "structure,solubility\n"
	for carbons := 1; carbons <= 15; carbons++ {
		for _, group := range []string{"O", "N", "Cl", "F"} {
			text += fmt.Sprintf("%s%s,%v\n", strings.Repeat("C", carbons), group, -0.1-0.5*float64(carbons))
		}
	}
	assay, library = filepath.Join(dir, "assay.csv"), filepath.Join(dir, "library.csv")
	Must(0, os.WriteFile(assay, []byte(text), 0o644))(t)
	Must(0, os.WriteFile(library, []byte("name,structure\npropanol,CCCO\nbroken,C1CC\ndodecanol,CCCCCCCCCCCCO\n"), 0o644))(t)
	return assay, library
}

// upload gives files to the button above the file browser.
func (d lab) upload(paths ...string) {
	choose := d.MustHandleFileDialog()
	button := d.MustElement(`[data-jp-item-name=uploader]`).MustShape().OnePointInside()
	d.Mouse.MustMoveTo(button.X, button.Y).MustClick(proto.InputMouseButtonLeft)
	choose(paths...)
	for _, path := range paths {
		d.MustElementR(".jp-DirListing-itemText", "^"+filepath.Base(path)+"$")
	}
}

// retype replaces a text in the cell of code that holds it, and returns the cell's position.
func (d lab) retype(old, text string) int {
	return d.MustEval(`(old, text) => {
		const cells = [...window.jupyterapp.shell.currentWidget.content.model.cells];
		const at = cells.findIndex(cell => cell.type === 'code' && cell.sharedModel.getSource().includes(old));
		cells[at].sharedModel.setSource(cells[at].sharedModel.getSource().replace(old, text));
		return at
	}`, old, text).Int()
}

func TestInABrowserAChemistGetsHerPredictions(t *testing.T) {
	const name = "own-graphs.ipynb"
	var folder string
	var downloaded []byte
	assay, library := chemistsFiles(t)
	visit(t, func() string {
		return serveWith(t, func(j *jupyter.Jupyter) {
			folder = j.Notebooks
			Must(0, Must(jupyter.Read(name))(t).Write(filepath.Join(folder, name)))(t)
		})
	}, func(page *rod.Page) {
		d := lab{page, folder}
		d.MustElement(".jp-OutputArea img") // the first page is open
		d.MustWait(`() => !document.getElementById('jupyterlab-splash')`)
		d.upload(assay, library)
		d.show(name)

		reads := d.retype(`"example-graphs/edges.csv", data.ReadOptions{}`, `"asay.csv", data.ReadOptions{SMILES: "structure"}`)
		predicts := d.retype(`newPath = ""`, `newPath = "library.csv"`)
		d.command("notebook:run-all-cells")
		d.awaitOutput(reads, "were not run")
		d.awaitIdle()
		if _, err := os.Stat(filepath.Join(folder, "asay.csv")); err == nil || !strings.Contains(d.outputs(reads), "asay.csv") {
			t.Errorf("the mistyped name became a file, or is not told: %s", d.outputs(reads))
		}

		d.retype("asay.csv", "assay.csv")
		d.command("notebook:run-all-cells")
		d.awaitOutput(predicts, "Predictions for library")
		d.awaitIdle()
		scrollTo(page, "Predictions for library")
		downloaded = d.fetch(t, "predictions-for-library.csv")
	})

	model := Must(filepath.Glob(filepath.Join(folder, "*.grwnn")))(t)
	if len(model) != 1 || !strings.HasPrefix(filepath.Base(model[0]), "assay-") {
		t.Fatalf("the models are %q, want hers alone", model)
	}
	printed := Must(exec.Command("go", "run", "../cmd/grwnn", "predict", model[0], library, "--smiles", "structure").Output())(t)
	if !bytes.Equal(downloaded, printed) {
		t.Errorf("the download is\n%s\nand grwnn predict prints\n%s", downloaded, printed)
	}
	rows := Must(csv.NewReader(bytes.NewReader(downloaded)).ReadAll())(t)
	if want := strings.Fields("graph prediction outcome safe_lambda notices spread lower upper smiles"); len(rows) != 4 || !slices.Equal(rows[0], want) {
		t.Fatalf("got %q, want three rows under %q", rows, want)
	}
	if broken := rows[2]; broken[0] != "broken" || broken[1] != "" || broken[2] != "unreadable" || broken[8] != "C1CC" {
		t.Errorf("the molecule that does not parse has the row %q", broken)
	}
	value := func(row int) float64 { return Must(strconv.ParseFloat(rows[row][1], 64))(t) }
	Near(t, "the solubilities of propanol and dodecanol", []float64{value(1), value(3)}, []float64{-1.6, -6.1}, 0.25)
}
