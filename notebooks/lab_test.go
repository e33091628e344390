//go:build notebooks

package notebooks

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// A lab is a reader's JupyterLab, open in a browser.
type lab struct {
	*rod.Page
	folder string
}

// command does what a menu's item does, and does not wait for it.
func (d lab) command(id string) {
	d.MustEval(`id => { window.jupyterapp.commands.execute(id).catch(() => {}) }`, id)
}

// open shows a new notebook with these cells after its first, once its kernel is ready.
func (d lab) open(t *testing.T, sources ...string) (name string) {
	name = filepath.Base(t.Name()) + ".ipynb"
	Must(0, notebookOf(t, sources...).Write(filepath.Join(d.folder, name)))(t)
	d.show(name)
	return name
}

// show opens a notebook of the folder, and waits for its kernel.
func (d lab) show(name string) {
	d.MustEval(`path => window.jupyterapp.commands.execute('docmanager:open', {path}).then(() => true)`, name)
	d.MustWait(`path => {
		const panel = window.jupyterapp.shell.currentWidget;
		return panel?.context?.path === path && panel.sessionContext.session?.kernel?.connectionStatus === 'connected'
	}`, name)
}

const outputsOf = `JSON.stringify(window.jupyterapp.shell.currentWidget.content.model.cells.get(i).outputs.toJSON())`

func (d lab) outputs(cell int) string { return d.MustEval(`i => `+outputsOf, cell).Str() }

func (d lab) awaitOutput(cell int, text string) {
	d.MustWait(`(i, text) => `+outputsOf+`.includes(text)`, cell, text)
}

// awaitIdle waits until no cell runs or waits.
func (d lab) awaitIdle() {
	d.MustWait(`() => window.jupyterapp.shell.currentWidget.content.widgets.every(cell => cell.model.type !== 'code' || cell.model.executionState === 'idle')`)
}

// fetch clicks the link that downloads a file, and returns the file.
func (d lab) fetch(t *testing.T, name string) []byte {
	link := d.MustElement(fmt.Sprintf(`.jp-NotebookPanel:not(.lm-mod-hidden) a[download=%q]`, name))
	dir := t.TempDir()
	wait := d.Browser().Context(d.GetContext()).WaitDownload(dir)
	link.MustClick()
	return Must(os.ReadFile(filepath.Join(dir, wait().GUID)))(t)
}

// overwrite is a cell that must not run after a Stop or an error.
const overwrite = "%%\nos.WriteFile(\"overwritten\", nil, 0o644)\nfmt.Println(\"it ran\")"

// expectRunAllEndedAt also runs the next cell alone, which shows that the kernel still works.
func (d lab) expectRunAllEndedAt(t *testing.T, cell int) {
	d.awaitIdle()
	if !strings.Contains(d.outputs(cell), "were not run") || os.Remove(filepath.Join(d.folder, "overwritten")) == nil {
		t.Errorf("Run All went on: %s, then %s", d.outputs(cell), d.outputs(cell+1))
	}
	d.MustEval(`i => { window.jupyterapp.shell.currentWidget.content.activeCellIndex = i }`, cell+1)
	d.command("notebook:run-cell")
	d.awaitOutput(cell+1, "it ran")
	Must(0, os.Remove(filepath.Join(d.folder, "overwritten")))(t)
}

func TestInABrowserAReaderAtWork(t *testing.T) {
	var folder string
	t.Setenv("SHELL", "sh") // it reads no start-up file of the user's
	visit(t, func() string {
		return serveWith(t, func(j *jupyter.Jupyter) {
			folder = j.Notebooks
			program := filepath.Join(t.TempDir(), "built under another name")
			Must(0, os.WriteFile(program, []byte("#!/bin/sh\necho \"$1\" > \"$1\"\n"), 0o755))(t)
			Must(0, j.Offer(program))(t)
			Must(0, j.Trust(t.Context()))(t)
		})
	}, func(page *rod.Page) {
		page.MustWait(`() => window.jupyterapp?.shell.currentWidget?.content?.widgets?.length > 0`)
		for _, step := range []struct {
			name string
			run  func(*testing.T, lab)
		}{
			{"saved controls", savedControls}, {"stop", stopRunAll}, {"stop while compiling", stopWhileCompiling},
			{"error", errorInRunAll("%%\nnb.Must(os.ReadFile(\"absent\"))")},
			{"shell", errorInRunAll("!false")},
			{"panic", errorInRunAll("%%\npanic(1)")}, {"mistyping", errorInRunAll("%%\nfmt.Prntln()")},
			{"checkpoint", rerunAfterACheckpoint}, {"download", download}, {"keys", keys}, {"terminal", terminal},
		} {
			t.Run(step.name, func(t *testing.T) {
				d := lab{page.Context(t.Context()).Timeout(2 * time.Minute), folder}
				if err := rod.Try(func() { step.run(t, d) }); err != nil {
					t.Fatalf("%v\nThe page reads:\n%s", err, page.Context(t.Context()).MustEval(`() => document.body.innerText`))
				}
			})
		}
	})
}

// savedControls moves the lesson's slider before any cell has run.
func savedControls(t *testing.T, d lab) {
	scrollTo(d.Page, "grwnn-control")
	moveSlider(t, d.Page)
}

// stopRunAll ends a program that catches the interrupt, and so ends well as far as GoNB knows.
func stopRunAll(t *testing.T, d lab) {
	d.open(t, "%%\nctx := nb.Context()\nfmt.Println(\"begun\")\n<-ctx.Done()\nnb.Must(0, ctx.Err())", overwrite)
	d.command("notebook:run-all-cells")
	d.awaitOutput(1, "begun")
	d.command("notebook:interrupt-kernel")
	d.expectRunAllEndedAt(t, 1)
}

// stopWhileCompiling has the go command run a tool that never ends in place of the compiler.
func stopWhileCompiling(t *testing.T, d lab) {
	tool := filepath.Join(t.TempDir(), "endless")
	Must(0, os.WriteFile(tool, []byte("#!/bin/sh\nexec sleep 600\n"), 0o755))(t)
	d.open(t, "%goflags -toolexec="+tool, overwrite, "%goflags -ldflags=-w\n"+overwrite)
	d.command("notebook:run-all-cells")
	d.awaitOutput(2, "Compiling")
	d.command("notebook:interrupt-kernel")
	d.expectRunAllEndedAt(t, 2)
	if outputs := d.outputs(2); !strings.Contains(outputs, "Stopped.") || strings.Contains(outputs, "Compiling") {
		t.Error(outputs)
	}
}

func errorInRunAll(source string) func(*testing.T, lab) {
	return func(t *testing.T, d lab) {
		d.open(t, source, overwrite)
		d.command("notebook:run-all-cells")
		d.awaitOutput(1, "were not run")
		d.expectRunAllEndedAt(t, 1)
	}
}

// rerunAfterACheckpoint stops a training at epoch 200 of 230, which takes over ten seconds, and runs its cell again.
func rerunAfterACheckpoint(t *testing.T, d lab) {
	d.open(t, `%%
ctx, molecules := nb.Context(), catalog.MUTAG()
fold := nb.Must(data.StratifiedFolds(molecules, 10, 0)).All[0]
model := nb.Must(grwnn.Fit(ctx, molecules, fold, grwnn.Settings{Preset: "paper", Lambda: 0.1, Epochs: 230}, func(m *grwnn.Model) {
	if m.Report.Resumed == 0 {
		time.Sleep(50 * time.Millisecond)
	}
	if m.Report.Resumed == 0 && len(m.Report.Epochs) == 200 {
		fmt.Println("press Stop")
		<-ctx.Done()
	}
}))
nb.Say("%d epochs, %d of them resumed", len(model.Report.Epochs), model.Report.Resumed)`)
	d.command("notebook:run-all-cells")
	d.awaitOutput(1, "press Stop")
	d.command("notebook:interrupt-kernel")
	d.awaitOutput(1, "Stopped.")
	d.command("notebook:run-all-cells")
	d.awaitOutput(1, "of them resumed")
	outputs := d.outputs(1)
	notice := regexp.MustCompile(`resumes after epoch ([1-9]\d*)`).FindStringSubmatch(outputs)
	if notice == nil || !strings.Contains(outputs, fmt.Sprintf("230 epochs, %s of them", notice[1])) {
		t.Error(outputs)
	}
}

func download(t *testing.T, d lab) {
	d.open(t, `%%
nb.Show(plots.Chart{Title: "Mine", Series: []plots.Series{{Name: "squares", Y: []float64{1, 4}}}})
nb.Show(plots.Table{Header: []string{"λ"}, Rows: [][]string{{"0.1"}}})`)
	d.command("notebook:run-all-cells")
	for name, want := range map[string]string{"mine.svg": ">squares</text>", "mine.pdf": "%%EOF", "mine.csv": "squares,2,4\n", "table.csv": "λ\n0.1\n"} {
		if got := d.fetch(t, name); !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %q: %.200q", name, want, got)
		}
	}
	picture := Must(png.Decode(bytes.NewReader(d.fetch(t, "mine.png"))))(t)
	size, dark := picture.Bounds().Size(), 0
	for at := range size.X * size.Y {
		if red, _, _, opacity := picture.At(at%size.X, at/size.X).RGBA(); red < 0x8000 && opacity > 0x8000 {
			dark++
		}
	}
	if size.X < 1500 || dark < 1000 || dark > size.X*size.Y/4 {
		t.Errorf("the PNG measures %v, and has %d dark pixels", size, dark)
	}
}

// keys presses JupyterLab's shortcuts while a slider has the focus.
func keys(t *testing.T, d lab) {
	name := d.open(t, "%%\nnb.Slider(\"keyed\", []int{10, 20, 30}, func(n int) any { return n })")
	d.command("notebook:run-all-cells")
	slider := d.MustElement(`input[aria-label=keyed]`)
	d.awaitIdle()
	slider.MustClick()
	slider.MustType(input.ArrowUp, input.KeyX) // JupyterLab would go to the cell above, and cut it
	if value, cells := *slider.MustAttribute("aria-valuetext"), d.MustEval(`() => window.jupyterapp.shell.currentWidget.content.widgets.length`).Int(); value != "30" || cells != 2 {
		t.Errorf("the slider is at %s, and there are %d cells", value, cells)
	}
	d.KeyActions().Press(input.ControlLeft).Type(input.KeyS).MustDo()
	d.MustWait(`() => !window.jupyterapp.shell.currentWidget.context.model.dirty`)
	if !bytes.Contains(Must(os.ReadFile(filepath.Join(d.folder, name)))(t), []byte("grwnn-control")) {
		t.Error("Ctrl+S did not save")
	}
	slider.MustFocus()
	d.KeyActions().Press(input.ShiftLeft).Type(input.Enter).MustDo()
	d.MustWait(`() => window.jupyterapp.shell.currentWidget.content.model.cells.get(1).executionCount === 3`)
}

func terminal(t *testing.T, d lab) {
	d.command("terminal:create-new")
	d.MustWait(`() => window.jupyterapp.shell.currentWidget.content.session?.connectionStatus === 'connected'`)
	d.MustEval(`line => window.jupyterapp.shell.currentWidget.content.session.send({type: 'stdin', content: [line]})`,
		fmt.Sprintf("grwnn %q\n", filepath.Join(d.folder, "found")))
	d.MustElementR(".jp-DirListing-itemText", "^found$")
}
