//go:build notebooks

package notebooks

import (
	"encoding/base64"
	"fmt"
	"html"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// edit is what a reader changes in a saved notebook, and what she must then see.
type edit struct {
	name string
	// change holds pairs of an old text, which must be in exactly one cell of code, and its new text.
	change []string
	// runs holds a text from each cell to run. Nil means the changed cells and, if a declaration
	// changed, all that follow but the exercises. The other cells only make their declarations.
	runs []string
	// shows and hides are texts that the outputs must and must not hold. Pictures count with their
	// text, and a table's row reads "a | b | c".
	shows, hides []string
	// refuses is the message with which cells may end, and one must. Empty means that none may fail.
	refuses string
}

var edits = map[string][]edit{}

// invite adds edits of a notebook to TestEveryEditIsFollowed. Call it from an init function.
func invite(notebook string, more ...edit) { edits[notebook] = append(edits[notebook], more...) }

// TestEveryEditIsFollowed makes a notebook's edits one after another in one kernel, as a reader would.
func TestEveryEditIsFollowed(t *testing.T) {
	Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	EmptyCache(t)
	lab := Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			notebook := Must(jupyter.Read(name))(t)
			s := newSitting(notebook)
			var ends []int
			for _, e := range edits[name] {
				s.add(t, e)
				ends = append(ends, len(s.cells))
			}
			notebook.Cells = s.cells
			executed, first := Must(lab.Execute(t.Context(), notebook))(t).Cells, 0
			for i, e := range edits[name] {
				t.Run(e.name, func(t *testing.T) { e.judge(t, executed[first:ends[i]]) })
				first = ends[i]
			}
		})
	}
}

// sitting lists the cells that a reader sends to one kernel.
type sitting struct {
	// saved has the notebook's cells of code, and declared what the kernel holds from each.
	saved, declared []string
	isExercise      []bool
	cells           []jupyter.Cell
}

func newSitting(notebook *jupyter.Notebook) *sitting {
	s := &sitting{}
	for _, cell := range notebook.Cells {
		if cell["cell_type"] == "code" {
			s.saved, s.isExercise = append(s.saved, cell.Source()), append(s.isExercise, cell.Tagged("exercise"))
		}
	}
	s.declared = make([]string, len(s.saved))
	return s
}

var programMark = regexp.MustCompile(`(?m)^%%$`)

func declarations(source string) string { return programMark.Split(source, 2)[0] }

func (s *sitting) send(at int, source string) {
	s.declared[at] = declarations(source)
	s.cells = append(s.cells, jupyter.Cell{
		"cell_type": "code", "id": fmt.Sprint("edit-", len(s.cells)), "source": source, "outputs": []any{}, "execution_count": nil,
		"metadata": map[string]any{"tags": []any{"raises-exception"}}, // judge reads the failures
	})
}

// find returns the one cell that holds the text.
func (s *sitting) find(t *testing.T, text string) int {
	holds := func(source string) bool { return strings.Contains(source, text) }
	at := slices.IndexFunc(s.saved, holds)
	if at < 0 || slices.ContainsFunc(s.saved[at+1:], holds) {
		t.Fatalf("%q must be in exactly one cell", text)
	}
	return at
}

// add appends the cells that make an edit and undo the one before it.
func (s *sitting) add(t *testing.T, e edit) {
	sources, runs := slices.Clone(s.saved), map[int]bool{}
	for change := range slices.Chunk(e.change, 2) {
		at := s.find(t, change[0])
		sources[at] = strings.ReplaceAll(sources[at], change[0], change[1])
	}
	for _, text := range e.runs {
		runs[s.find(t, text)] = true
	}
	follows := false
	for at, source := range sources {
		follows = follows || declarations(source) != declarations(s.saved[at])
		if e.runs == nil && (follows && !s.isExercise[at] || source != s.saved[at]) {
			runs[at] = true
		}
	}
	last := slices.Max(slices.Collect(maps.Keys(runs)))
	for at, source := range sources {
		isNeeded := at < last && !s.isExercise[at] || s.declared[at] != ""
		if runs[at] {
			s.send(at, source)
		} else if isNeeded && s.declared[at] != declarations(source) {
			s.send(at, declarations(source))
		}
	}
}

var (
	// nonsense is a crash, a number that is none, a verb that fmt could not fill, or 20 digits in a row.
	nonsense = regexp.MustCompile(`panic:|goroutine \d+|\bNaN\b|[+-]Inf\b|%!\w|\d{20}`)
	failed   = regexp.MustCompile(`(?m)(exit status \d+|signal: .+)$`)
)

func (e edit) judge(t *testing.T, cells []jupyter.Cell) {
	all, refused := "", false
	for _, cell := range cells {
		text, hasFailed := readOutputs(t, cell)
		isRefusal := hasFailed && e.refuses != "" && strings.Contains(text, e.refuses)
		if found := nonsense.FindString(text); found != "" || hasFailed && !isRefusal {
			t.Errorf("this cell failed or shows %q:\n%s\n%.2000s", found, cell.Source(), text)
		}
		all, refused = all+text, refused || isRefusal
	}
	if e.refuses != "" && !refused {
		t.Errorf("no cell ends with %q", e.refuses)
	}
	for _, want := range e.shows {
		if !strings.Contains(all, want) {
			t.Errorf("the outputs lack %q", want)
		}
	}
	for _, unwanted := range e.hides {
		if strings.Contains(all, unwanted) {
			t.Errorf("the outputs hold %q", unwanted)
		}
	}
	if t.Failed() {
		t.Logf("the outputs:\n%.6000s", all)
	}
}

// readOutputs returns all that a reader can read under a cell, and whether the cell failed.
func readOutputs(t *testing.T, cell jupyter.Cell) (text string, hasFailed bool) {
	outputs, _ := cell["outputs"].([]any)
	for _, o := range outputs {
		output := o.(map[string]any)
		shown, _ := output["data"].(map[string]any)
		text += jupyter.Cell{"source": output["text"]}.Source() + readable(t, jupyter.Cell{"source": shown["text/html"]}.Source())
		if output["output_type"] == "error" {
			text += fmt.Sprintln(output["evalue"], output["traceback"])
			hasFailed = true
		}
	}
	return text, hasFailed || failed.MatchString(text)
}

var (
	svgImage = regexp.MustCompile(`<img [^>]*?src="data:image/svg\+xml;base64,([^"]*)"[^>]*>`)
	nextCell = regexp.MustCompile(`</t[dh]>\s*<t[dh][^>]*>`)
	tags     = regexp.MustCompile(`(\s*<("[^"]*"|[^">])*>\s*)+`)
)

// readable returns the text of a page and of its pictures, with a line for each piece.
func readable(t *testing.T, page string) string {
	page = svgImage.ReplaceAllStringFunc(page, func(image string) string {
		return string(Must(base64.StdEncoding.DecodeString(svgImage.FindStringSubmatch(image)[1]))(t))
	})
	return html.UnescapeString(tags.ReplaceAllString(nextCell.ReplaceAllString(page, " | "), "\n"))
}
