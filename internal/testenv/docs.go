package testenv

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/support/xslices"
)

// Page is a Markdown page of the manual.
type Page struct {
	// Name is its path in the repository.
	Name string
	Text string
}

// Manual returns the pages at the repository's root and in docs.
func Manual(t testing.TB, root string) (pages []Page) {
	files := os.DirFS(root)
	for _, name := range slices.Concat(Must(fs.Glob(files, "*.md"))(t), Must(fs.Glob(files, "docs/*.md"))(t)) {
		if name != "CHANGELOG.md" { // it also names what is gone
			pages = append(pages, Page{name, string(Must(fs.ReadFile(files, name))(t))})
		}
	}
	if len(pages) == 0 {
		t.Fatal("there is no manual in", root)
	}
	return pages
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	codeSpan    = regexp.MustCompile("``.+?``|`([^`]+)`")
)

// Blocks returns the page's fenced blocks in a language, such as "go" or "sh".
func (p Page) Blocks(language string) (blocks []string) {
	for _, block := range fencedBlock.FindAllStringSubmatch(p.Text, -1) {
		if block[1] == language {
			blocks = append(blocks, block[2])
		}
	}
	return blocks
}

// Prose returns the page without its fenced blocks.
func (p Page) Prose() string { return fencedBlock.ReplaceAllString(p.Text, "") }

// Spans returns what stands between backticks in the prose.
func (p Page) Spans() []string {
	return xslices.Map(codeSpan.FindAllStringSubmatch(p.Prose(), -1), func(span []string) string { return span[1] })
}
