package jupyter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestPublishReplacesOnlyWhatAnExportWrote(t *testing.T) {
	siteOf := func(text string) fstest.MapFS {
		return fstest.MapFS{"a.html": {Data: []byte(text)}, "index.html": {Data: []byte(text)}}
	}
	for name, c := range map[string]struct {
		exportedBefore bool
		index          string // what is then written to index.html, if anything
		refused        bool
	}{
		"an empty folder":             {},
		"an earlier export":           {exportedBefore: true},
		"someone's own page":          {index: "<h1>My course</h1>", refused: true},
		"an export that was reworded": {exportedBefore: true, index: "old, and my own words", refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			index := filepath.Join(dir, "index.html")
			if c.exportedBefore {
				Must(0, publish(siteOf("old"), dir))(t)
			}
			if c.index != "" {
				Must(0, os.WriteFile(index, []byte(c.index), 0o644))(t)
			}
			err := publish(siteOf("new"), dir)
			got := string(Must(os.ReadFile(index))(t))
			other, _ := os.ReadFile(filepath.Join(dir, "a.html")) // a refusal may leave none
			if !c.refused && (err != nil || got != "new" || string(other) != "new") {
				t.Errorf("the pages are %q and %q: %v", got, other, err)
			}
			if c.refused && (err == nil || !strings.Contains(err.Error(), index) || got != c.index || string(other) == "new") {
				t.Errorf("the pages are %q and %q: %v", got, other, err)
			}
		})
	}
}
