package jupyter

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// A request goes to a kernel through testdata/ask_kernel.py.
type request struct {
	Kind, Code       string // the kind is execute, inspect or complete
	Cursor           int
	Pause, StopAfter float64 // seconds before the request, and from it until a Stop
	StopAt           string  // an output at which Stop is pressed

	status, want string // the answer's status and a part of its text, unless they are empty
}

type answer struct {
	Status, Text string
	Seconds      float64
}

// atCaret is a request for help at the ‸ in a cell.
func atCaret(kind, code, want string) request {
	before, after, _ := strings.Cut(code, "‸")
	return request{Kind: kind, Code: before + after, Cursor: utf8.RuneCountInString(before), status: "ok", want: want}
}

// ask sends the requests to one new kernel, and checks its answers.
func ask(t testing.TB, j *Jupyter, requests []request) (answers []answer) {
	t.Helper()
	cmd := j.command(t.Context(), "ask_kernel")
	cmd.Env = append(cmd.Env, "PYTHONPATH="+Must(filepath.Abs("testdata"))(t), "PYTHONDONTWRITEBYTECODE=1")
	cmd.Dir, cmd.Stdin, cmd.Stderr = t.TempDir(), bytes.NewReader(Must(json.Marshal(requests))(t)), os.Stderr
	Must(0, json.Unmarshal(Must(cmd.Output())(t), &answers))(t)
	for i, r := range requests {
		got := answers[i]
		if r.status != "" && got.Status != r.status || !strings.Contains(got.Text, r.want) {
			t.Errorf("request %d, to %s %q at %d: got %s %.600s, want %s with %q", i, r.Kind, r.Code, r.Cursor, got.Status, got.Text, r.status, r.want)
		}
	}
	return answers
}
