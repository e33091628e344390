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
	img := picture(f, r) // first, since it reports a panel that is not valid
	return withDownloads(img, fileName(f.Alt(), "figure"), f, numbers(f, r), r)
}

func exhibit(e *plots.Exhibit, r role) string {
	var page strings.Builder
	name := exhibitName(e)
	if len(e.Figure.Panels) > 0 {
		page.WriteString(withDownloads(picture(e.Figure, r), name, e.Figure, e.Numbers, r))
	}
	page.WriteString(paragraph(e.Caption))
	for _, part := range e.Tables() {
		page.WriteString(part.HTML())
	}
	links := []string{csvLink(name+"-summary", "CSV", e.Summary), csvLink(name+"-folds", "each fold as CSV", e.Folds)}
	if len(e.Figure.Panels) == 0 {
		links = append(links, csvLink(name, "all numbers as CSV", e.Numbers))
	}
	page.WriteString(downloads(r, links...))
	if e.Command != "" {
		page.WriteString(render([]any{"To write its files from a terminal:", Code(e.Command)}, r))
	}
	return page.String()
}

// picture is an img element, because an untrusted notebook shows no inline SVG. A narrow screen shows
// a wide figure with its panels stacked and its text at nearly full size.
func picture(f plots.Figure, r role) string {
	const pixels = 96.0 / 72 // in a point
	svg := func(f plots.Figure) string { return dataAddress("image/svg+xml", Must(f.Encode("svg"))) }
	width, _ := f.Size()
	img := fmt.Sprintf(`<img src="%s" width="%.0f" style="max-width:100%%" alt="%s">`, svg(f), width*pixels, html.EscapeString(f.Alt()))
	narrowWidth, narrowHeight := f.Stacked().Size()
	if r == passing || width <= 1.1*narrowWidth {
		return img
	}
	return fmt.Sprintf(`<picture><source media="screen and (max-width:600px)" srcset="%s" width="%.0f" height="%.0f">%s</picture>`,
		svg(f.Stacked()), narrowWidth*pixels, narrowHeight*pixels, img)
}

// dataAddress returns an address that holds the content itself.
func dataAddress(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}
