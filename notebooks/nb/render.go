package nb

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"github.com/grwnn/grwnn/plots"
)

// markup is HTML that this package has made.
type markup string

// A role says how much an output may carry beside what it shows, since all of it is saved with the notebook.
type role int

const (
	result  role = iota // stands alone, and carries all its downloads
	frame               // is one of a control's many, and carries only the small ones
	passing             // is about to be replaced, and carries none
)

// render returns the HTML for what Show takes.
func render(things []any, r role) string {
	var page strings.Builder
	for _, thing := range things {
		switch t := thing.(type) {
		case plots.Panel:
			page.WriteString(figure(plots.Row(t), r))
		case plots.Figure:
			page.WriteString(figure(t, r))
		case plots.Table:
			page.WriteString(t.HTML() + downloads(r, csvLink(fileName(t.Caption, "table"), "CSV", t)))
		case *plots.Exhibit:
			page.WriteString(exhibit(t, r))
		case markup:
			page.WriteString(string(t))
		case []any:
			page.WriteString(render(t, r))
		case Code:
			page.WriteString(`<pre style="white-space:pre-wrap">` + html.EscapeString(string(t)) + "</pre>")
		default:
			page.WriteString(paragraph(fmt.Sprint(t)))
		}
	}
	// JupyterLab would typeset what stands between two dollar signs.
	return `<div class="tex2jax_ignore">` + page.String() + "</div>"
}

func paragraph(text string) string { return "<p>" + html.EscapeString(text) + "</p>" }

func figure(f plots.Figure, r role) string {
	description := f.Alt()
	img := picture(f, description, r) // first, since it reports a panel that is not valid
	name := fileName(description, "figure")
	links := append(pictureLinks(name, f, r), csvLink(name, "CSV", numbers(f, r)))
	return "<div>" + img + downloads(r, links...) + "</div>"
}

func exhibit(e *plots.Exhibit, r role) string {
	var page strings.Builder
	name := fileName(e.Caption, "exhibit")
	if len(e.Figure.Panels) > 0 {
		links := append(pictureLinks(name, e.Figure, r), csvLink(name, "CSV", e.Numbers))
		page.WriteString("<div>" + picture(e.Figure, e.Figure.Alt(), r) + downloads(r, links...) + "</div>")
	}
	page.WriteString(paragraph(e.Caption))
	for _, part := range e.Tables() {
		page.WriteString(part.HTML())
	}
	links := []string{csvLink(name+"-summary", "CSV", e.Summary), csvLink(name+"-folds", "each fold as CSV", e.Folds)}
	if len(e.Figure.Panels) == 0 {
		links = append(links, csvLink(name, "all numbers as CSV", e.Numbers))
	}
	return page.String() + downloads(r, links...)
}

// picture is an img element, because an untrusted notebook shows no inline SVG.
func picture(f plots.Figure, description string, r role) string {
	width, _ := f.Size()
	img := fmt.Sprintf(`<img src="%s" width="%.0f" style="max-width:100%%" alt="%s">`,
		dataAddress("image/svg+xml", Must(f.Encode("svg"))), width*96/72, html.EscapeString(description))
	if r == passing {
		return img
	}
	return withPhoneLayout(f, img)
}

// dataAddress returns an address that holds the content itself.
func dataAddress(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}
