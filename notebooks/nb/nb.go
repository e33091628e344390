// Package nb is what notebook cells call to show things. It does not import the XLA backend, so a
// cell that needs no more than this links quickly.
package nb

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/grwnn/grwnn/plots"
)

// Context returns a context that ends when the reader interrupts the kernel.
func Context() context.Context { return interrupted() }

var interrupted = sync.OnceValue(func() context.Context {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt) // for as long as the cell runs
	return ctx
})

// Must returns the value, or ends the cell with the error's message and no stack trace.
func Must[T any](value T, err error) T {
	if errors.Is(err, context.Canceled) {
		fmt.Println("Interrupted. Finished runs are kept.")
		os.Exit(0)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	return value
}

// Scratch returns a path for a file that lasts as long as the kernel, to carry a value between cells.
func Scratch(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("GONB_TMP_DIR"), os.TempDir()), name)
}

// Show displays things one below another: a plots.Figure, Panel, Table or *Exhibit, or anything
// else as text.
func Show(things ...any) {
	if !gonbui.IsNotebook {
		fmt.Println(render(things))
		return
	}
	gonbui.DisplayHTML(render(things))
	gonbui.Sync() // or the cell may end before its output is saved
}

// Code is text that Show sets in a fixed-width font, with its line breaks.
type Code string

// Say shows a line of text, formatted as by fmt.Sprintf.
func Say(format string, values ...any) { Show(fmt.Sprintf(format, values...)) }

func render(things []any) string {
	var page strings.Builder
	for _, thing := range things {
		switch t := thing.(type) {
		case plots.Panel:
			page.WriteString(picture(plots.Row(t)))
		case plots.Figure:
			page.WriteString(picture(t))
		case plots.Table:
			page.WriteString(t.HTML())
		case *plots.Exhibit:
			if len(t.Figure.Panels) > 0 {
				page.WriteString(picture(t.Figure))
			}
			page.WriteString(render([]any{t.Caption, t.Summary}))
		case markup:
			page.WriteString(string(t))
		case []any:
			page.WriteString(render(t))
		case Code:
			page.WriteString(`<pre style="white-space:pre-wrap">` + html.EscapeString(string(t)) + "</pre>")
		default:
			page.WriteString("<p>" + html.EscapeString(fmt.Sprint(t)) + "</p>")
		}
	}
	// JupyterLab would typeset what stands between two dollar signs.
	return `<div class="tex2jax_ignore">` + page.String() + "</div>"
}

// picture is an img element, because an untrusted notebook shows no inline SVG.
func picture(f plots.Figure) string {
	width, _ := f.Size()
	return fmt.Sprintf(`<img src="data:image/svg+xml;base64,%s" width="%.0f" style="max-width:100%%" alt="%s">`,
		base64.StdEncoding.EncodeToString(Must(f.Encode("svg"))), width*96/72, html.EscapeString(f.Alt()))
}
