package nb

import (
	"errors"
	"fmt"
	"hash/crc32"
	"html"
	"strconv"
	"strings"
)

// A control picks among frames that were all drawn first, and the page switches between them. So it
// blocks no cell, lasts as long as the page is open, and works in an exported site.

// inputAttributes keep a reloaded page at the first frame, and the arrow keys from JupyterLab's shortcuts.
const inputAttributes = `autocomplete="off" data-lm-suppress-shortcuts="true"`

// Slider shows a labelled slider over the values, and what draw makes of the chosen one.
// Draw returns one thing that Show takes, or a []any of them.
func Slider[T any](label string, values []T, draw func(T) any) {
	input := fmt.Sprintf(`<input type="range" min="0" max="%d" value="0" `+inputAttributes+` style="vertical-align:middle;width:16em"> <output>%%s</output>`, len(values)-1)
	Show(control(label, values, draw, func(names []string) string { return fmt.Sprintf(input, names[0]) }))
}

// Choice is Slider with a drop-down list.
func Choice[T any](label string, values []T, draw func(T) any) {
	Show(control(label, values, draw, func(names []string) string {
		list := "<select " + inputAttributes + ">"
		for i, name := range names {
			list += fmt.Sprintf(`<option value="%d">%s</option>`, i, name)
		}
		return list + "</select>"
	}))
}

// Steps returns first, first+1, …, last.
func Steps(first, last int) (steps []int) {
	for i := first; i <= last; i++ {
		steps = append(steps, i)
	}
	return steps
}

// markup is HTML that this package has made.
type markup string

const switchFrames = `const frames = this.querySelectorAll('[data-frame]'), chosen = frames[event.target.value];
frames.forEach(f => f.style.display = f === chosen ? 'block' : 'none');
this.querySelectorAll('output').forEach(o => o.textContent = chosen.dataset.frame)`

func control[T any](label string, values []T, draw func(T) any, input func(names []string) string) markup {
	if len(values) == 0 {
		Must(0, errors.New("the control has no values"))
	}
	var names []string
	var frames strings.Builder
	display := "block"
	for _, value := range values {
		name := fmt.Sprint(value)
		if x, isReal := any(value).(float64); isReal {
			name = strconv.FormatFloat(x, 'g', 4, 64)
		}
		names = append(names, html.EscapeString(name))
		fmt.Fprintf(&frames, `<div data-frame="%s" style="display:%s">%s</div>`, html.EscapeString(name), display, render([]any{draw(value)}))
		display = "none"
	}
	// In a notebook that is not yet trusted, JupyterLab removes the handler. It removes the style
	// element too, which uncovers the note.
	return markup(fmt.Sprintf(`<div class="grwnn-control" oninput="%s"><p><label><b>%s</b> %s</label>`+
		`<style>.asleep-%x{display:none}</style> <em class="asleep-%[4]x">Run this cell to wake the control.</em></p>%s</div>`,
		switchFrames, html.EscapeString(label), input(names), crc32.ChecksumIEEE([]byte(frames.String())), frames.String()))
}
