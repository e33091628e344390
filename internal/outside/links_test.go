package outside

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

var (
	relativeLink = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation  = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page Page) (names []string) {
	for _, title := range heading.FindAllStringSubmatch(page.Prose(), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range Manual(t, root) {
		for _, link := range relativeLink.FindAllStringSubmatch(page.Prose(), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := filepath.Join(root, page.Name)
			if file != "" {
				target = filepath.Join(root, path.Dir(page.Name), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.Name, file)
				continue
			}
			if anchor == "" || !strings.HasSuffix(target, ".md") {
				continue
			}
			if headings := anchors(Page{Text: string(Must(os.ReadFile(target))(t))}); !slices.Contains(headings, anchor) {
				t.Errorf("%s links to %s, but the headings there are %q", page.Name, link[1], headings)
			}
		}
	}
}

// repositoryPath matches a word that begins with one of the top folders. It may hold a *.
var repositoryPath = regexp.MustCompile(`(?:^|\s|\./)((?:\.ci|cmd|data|docker|docs|grwnn|internal|notebooks|plots)/[\w./*-]*)`)

func TestThePathsThatTheManualNamesExist(t *testing.T) {
	for _, page := range Manual(t, root) {
		code := strings.Join(slices.Concat(page.Spans(), page.Blocks("sh")), "\n")
		for _, named := range repositoryPath.FindAllStringSubmatch(code, -1) {
			pattern := filepath.Join(root, strings.TrimSuffix(named[1], "..."))
			if len(Must(filepath.Glob(pattern))(t)) == 0 {
				t.Errorf("%s names %s, which does not exist", page.Name, named[1])
			}
		}
	}
}
