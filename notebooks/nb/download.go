package nb

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/grwnn/grwnn/plots"
)

// The links hold their files, so they need no kernel and no server. The browser makes the SVG and
// the PNG from the picture on the page at the moment of the click, so those two take no room.
const (
	takeSVG = `this.href = this.closest('div').querySelector('img').src`
	takePNG = `const img = this.closest('div').querySelector('img'), canvas = document.createElement('canvas');
canvas.width = 3 * img.naturalWidth; canvas.height = 3 * img.naturalHeight;
canvas.getContext('2d').drawImage(img, 0, 0, canvas.width, canvas.height); this.href = canvas.toDataURL()`
)

// withDownloads sets the links to a figure and to its numbers below its picture.
func withDownloads(img, name string, f plots.Figure, numbers plots.Table, r role) string {
	links := []string{
		fmt.Sprintf(`<a download="%s.svg" href="data:," onclick="%s">SVG</a>`, name, takeSVG),
		fmt.Sprintf(`<a download="%s.png" href="data:," onclick="%s">PNG</a>`, name, takePNG),
	}
	if r == result { // a PDF carries its letters' shapes, and would double the size of a control
		links = append(links, fmt.Sprintf(`<a download="%s.pdf" href="%s">PDF</a>`, name, dataAddress("application/pdf", Must(f.Encode("pdf")))))
	}
	return "<div>" + img + downloads(r, append(links, csvLink(name, "CSV", numbers))...) + "</div>"
}

// csvLink is empty if the table is.
func csvLink(name, text string, t plots.Table) string {
	if len(t.Rows) == 0 {
		return ""
	}
	return fmt.Sprintf(`<a download="%s.csv" href="%s">%s</a>`, name, dataAddress("text/csv", t.CSV()), text)
}

// downloads sets the links in a line. It is hidden on paper, and in a notebook that is not trusted,
// where JupyterLab removes the links' files and the style element that uncovers the line.
func downloads(r role, links ...string) string {
	links = slices.DeleteFunc(links, func(link string) bool { return link == "" })
	if r == passing || len(links) == 0 {
		return ""
	}
	return `<style>@media screen{style+.grwnn-downloads{display:block!important}}</style>` +
		`<p class="grwnn-downloads" style="display:none;font-size:85%;text-align:left">Download: ` + strings.Join(links, " · ") + "</p>"
}

const longestName = 60

// fileName joins the first words of a description with hyphens.
func fileName(description, otherwise string) string {
	sentence, _, _ := strings.Cut(description, ". ")
	words := wordsOf(sentence)
	return cmp.Or(fmt.Sprintf("%.*s", longestName, strings.Join(words[:min(len(words), 6)], "-")), otherwise)
}

// exhibitName follows from the exhibit's command, so that another plan gives other names.
func exhibitName(e *plots.Exhibit) string {
	name := strings.Join(wordsOf(strings.TrimPrefix(e.Command, "grwnn reproduce")), "-")
	if len(name) > longestName {
		return fmt.Sprintf("%.*s-%.3x", longestName, name, sha256.Sum256([]byte(e.Command)))
	}
	return cmp.Or(name, fileName(e.Caption, "exhibit"))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
