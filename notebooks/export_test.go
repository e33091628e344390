package notebooks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestExport(t *testing.T) {
	teachers, students := t.TempDir(), t.TempDir()
	Must(0, jupyter.Export(t.Context(), teachers, false, os.Stderr))(t)
	Must(0, jupyter.Export(t.Context(), students, true, os.Stderr))(t)
	read := func(path ...string) string { return string(Must(os.ReadFile(filepath.Join(path...)))(t)) }
	for _, name := range Must(filepath.Glob("*.ipynb"))(t) {
		pageName := strings.TrimSuffix(name, "ipynb") + "html"
		page := read(teachers, pageName)
		if found := regexp.MustCompile(`<script|<link rel="[^i]|src="[^d]|href="/|href="[^"]*\.ipynb"|\$|>\\[a-z]+<|Not answered yet`).FindString(page); found != "" || !strings.Contains(page, "<math") {
			t.Errorf("%s holds %q, or no equation", pageName, found)
		}
		exercises := strings.Count(page, "<strong>Exercise")
		if isLesson := regexp.MustCompile(`^0[1-9]`).MatchString(name); isLesson && exercises < 2 || strings.Count(page, "<summary>Solution") != exercises {
			t.Errorf("%s has %d exercises, or one has no solution", pageName, exercises)
		}
		if !strings.Contains(page, "This is a reading copy") || !strings.Contains(read(teachers, "index.html"), `href="`+pageName) {
			t.Errorf("%s does not say what it is, or the first page does not lead to it", pageName)
		}
		for unanswered, text := range map[string]string{`class="unanswered"`: read(students, pageName), "Not answered yet": read(students, "notebooks", name)} {
			if strings.Contains(text, "<summary>Solution") || strings.Count(text, unanswered) != exercises {
				t.Errorf("the students' %s has a solution, or lacks an exercise", name)
			}
		}
	}

	edited := filepath.Join(students, "notebooks", jupyter.StartNotebook)
	Must(0, os.WriteFile(edited, []byte("my work"), 0o644))(t)
	if err := jupyter.Export(t.Context(), students, true, os.Stderr); err == nil || read(edited) != "my work" {
		t.Error("an edited notebook was replaced:", err)
	}
}
