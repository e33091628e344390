// Package nb is what notebook cells call to show things. It does not import the XLA backend, so a
// cell that needs no more than this links quickly.
//
// A cell that imports it is refused if it holds a fraction of whole numbers that Go makes 0, such as 1/20.
package nb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/grwnn/grwnn/internal/usercode"
)

// A cell with a fraction such as 1/20, which is 0 in Go, ends before it computes anything with it.
func init() {
	source, err := thisCell()
	if err != nil {
		return
	}
	if err := source.checkFractions(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

// Context returns a context that ends when the reader interrupts the kernel.
func Context() context.Context { return interrupted() }

var interrupted = sync.OnceValue(func() context.Context {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt) // for as long as the cell runs
	return ctx
})

// Must returns the value, or ends the cell with the error's message and the cell's line.
func Must[T any](value T, err error) T {
	if errors.Is(err, context.Canceled) {
		fmt.Println("Interrupted. Finished runs are kept.")
		os.Exit(0)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "Error: %v%s\n", err, usercode.Callers())
		os.Exit(1)
	}
	return value
}

// Tolerate ends the cell as Must does, unless the error is nil or the tolerated one.
func Tolerate(err, tolerated error) {
	if !errors.Is(err, tolerated) {
		Must(0, err)
	}
}

// Scratch returns a path for a file that lasts as long as the kernel, to carry a value between cells.
func Scratch(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("GONB_TMP_DIR"), os.TempDir()), name)
}

// Show displays things one below another: a plots.Figure, Panel, Table or *Exhibit, or anything
// else as text. Under a figure or a table stand links that download it.
func Show(things ...any) {
	if !gonbui.IsNotebook {
		fmt.Println(render(things, result))
		return
	}
	gonbui.DisplayHTML(render(things, result))
	gonbui.Sync() // or the cell may end before its output is saved
}

// Code is text that Show sets in a fixed-width font, with its line breaks.
type Code string

// Say shows a line of text, formatted as by fmt.Sprintf.
func Say(format string, values ...any) { Show(fmt.Sprintf(format, values...)) }
