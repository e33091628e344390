//go:build notebooks

package notebooks

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const lesson = "01-counting-walks.ipynb"

// visit opens a page in headless Chromium. Any step that fails or times out fails the test.
func visit(t testing.TB, url func() string, steps func(page *rod.Page)) {
	var program string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && program == "" {
			program = path
		}
	}
	if program == "" && os.Getenv("CI") == "" {
		t.Skip("neither chromium nor google-chrome is on the PATH")
	} else if program == "" {
		t.Fatal("CI must have a browser")
	}
	address := url()
	start := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	control := Must(start.Launch())(t)
	defer start.Cleanup()
	defer start.Kill()
	Must(0, rod.Try(func() { steps(rod.New().ControlURL(control).MustConnect().MustPage(address).Timeout(4 * time.Minute)) }))(t)
}

// moveSlider presses an arrow key on the page's first slider, and expects another value and picture.
func moveSlider(t *testing.T, page *rod.Page) {
	control := page.MustElement(".grwnn-control[oninput]")
	shown := func() (value, picture string) {
		return control.MustElement("output").MustText(),
			control.MustEval(`() => [...this.querySelectorAll('img')].filter(i => i.offsetHeight > 0 && i.naturalWidth > 0).map(i => i.src).join(' ')`).Str()
	}
	control.MustScrollIntoView()
	valueBefore, before := shown()
	control.MustElement("input[type=range]").MustType(input.ArrowRight)
	valueAfter, after := shown()
	if valueBefore == valueAfter || before == after || strings.Count(before+after, "data:image") != 2 || control.MustElement("em").MustVisible() {
		t.Errorf("the value went from %q to %q, and the picture from %.40q to %.40q", valueBefore, valueAfter, before, after)
	}
	if spoken := *control.MustElement("input[type=range]").MustAttribute("aria-valuetext"); spoken != valueAfter {
		t.Errorf("a screen reader is told %q for %q", spoken, valueAfter)
	}
}

// serve starts JupyterLab on a copy of the lesson, which it does not trust, and returns its address.
func serve(t *testing.T) string {
	return serveWith(t, func(*jupyter.Jupyter) {})
}

// serveWith prepares the set-up, and then serves it under a URL prefix.
func serveWith(t *testing.T, prepare func(*jupyter.Jupyter)) string {
	Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	EmptyCache(t) // no saved layout, and nothing trusted
	j := Must(jupyter.Setup(t.Context(), false, io.Discard))(t)
	j.Notebooks = t.TempDir()
	Must(0, Must(jupyter.Read(lesson))(t).Write(filepath.Join(j.Notebooks, lesson)))(t)
	prepare(j)
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Minute)
	lab := j.Lab(ctx, "--no-browser", "--ServerApp.port=0", "--ServerApp.base_url=/user/student/", "--LabApp.default_url=/lab/tree/"+lesson, "--expose-app-in-browser")
	log := Must(lab.StderrPipe())(t)
	Must(0, lab.Start())(t)
	t.Cleanup(func() {
		stop()
		_ = lab.Wait() // it ends by the signal
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*/user/student/\S*token=\w+`).FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return url
		}
	}
	t.Fatal("JupyterLab gave no address on loopback with a token")
	return ""
}

// scrollTo brings the open notebook's first cell that holds the text into view.
func scrollTo(page *rod.Page, text string) {
	page.MustEval(`text => {
		const notebook = window.jupyterapp.shell.currentWidget.content;
		return notebook.scrollToItem(notebook.widgets.findIndex(cell => JSON.stringify(cell.model.toJSON()).includes(text))).then(() => true)
	}`, text)
}

func TestInABrowserALessonRunsAndItsControlMoves(t *testing.T) {
	visit(t, func() string { return serve(t) }, func(page *rod.Page) {
		// Before it is trusted or run, the notebook shows its pictures and says how to wake a control.
		page.MustWait(`() => document.querySelector('.jp-OutputArea img')?.naturalWidth > 0`)
		if note := page.MustElement(".grwnn-control em"); !strings.Contains(note.MustText(), "Run All Cells") || !note.MustVisible() {
			t.Error("the sleeping control has no note")
		}
		page.MustWait(`() => window.jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus === 'connected'`)
		page.MustEval(`() => window.jupyterapp.commands.execute('notebook:clear-all-cell-outputs').then(() => true)`)
		page.MustEval(`() => window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => true)`)
		page.MustWait(`() => window.jupyterapp.shell.currentWidget.content.model.toString().includes('Not answered yet')`)
		scrollTo(page, "grwnn-control")
		moveSlider(t, page)
	})
}

func TestInABrowserTheExportedSiteStandsAlone(t *testing.T) {
	dir := t.TempDir()
	visit(t, func() string {
		Must(0, jupyter.Export(t.Context(), dir, false, os.Stderr))(t)
		return "file://" + filepath.Join(dir, "index.html")
	}, func(page *rod.Page) {
		playOn(t, page) // until the playground is drawn, the links below it move
		page.MustElementR("a", "Counting walks").MustClick()
		page.MustElementR("h1", "Counting walks")
		page.MustWaitLoad()
		if page.MustEval(`() => document.querySelector('math[display=block] msup').getBoundingClientRect().height`).Num() < 5 {
			t.Error("an equation is not typeset")
		}
		moveSlider(t, page)
	})
}
