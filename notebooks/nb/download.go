package nb

import (
	"cmp"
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

func pictureLinks(name string, f plots.Figure, r role) []string {
	links := []string{
		fmt.Sprintf(`<a download="%s.svg" href="data:," onclick="%s">SVG</a>`, name, takeSVG),
		fmt.Sprintf(`<a download="%s.png" href="data:," onclick="%s">PNG</a>`, name, takePNG),
	}
	if r == result { // a PDF carries its letters' shapes, and would double the size of a control
		links = append(links, fmt.Sprintf(`<a download="%s.pdf" href="%s">PDF</a>`, name, dataAddress("application/pdf", Must(f.Encode("pdf")))))
	}
	return links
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

// fileName joins the first words of a description with hyphens.
func fileName(description, otherwise string) string {
	const mostWords, mostLetters = 6, 60
	sentence, _, _ := strings.Cut(strings.ToLower(description), ". ")
	words := strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.Join(words[:min(len(words), mostWords)], "-")
	return cmp.Or(fmt.Sprintf("%.*s", mostLetters, name), otherwise)
}
