package nb

import (
	"errors"
	"fmt"
	"html"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/compute/support/xslices"
)

// A control picks among frames that were all drawn first, and the page switches between them. So it
// blocks no cell, lasts as long as the page is open, and works in an exported site.

// Slider shows a labelled slider over the values, and what draw makes of the chosen one.
// Draw returns one thing that Show takes, or a []any of them. The slider starts in the middle,
// because the first frame of a sequence is often empty.
func Slider[T any](label string, values []T, draw func(T) any) {
	Show(control(slider, label, namesOf(values), len(values)/2, func(i int) any { return draw(values[i]) }))
}

// SliderAt is Slider with the value at which it starts, which is also the frame that a printed page shows.
// If start is not among the values, the slider starts in the middle.
func SliderAt[T any](label string, values []T, start T, draw func(T) any) {
	at := slices.IndexFunc(values, func(value T) bool { return reflect.DeepEqual(value, start) })
	if at < 0 {
		at = len(values) / 2
	}
	Show(control(slider, label, namesOf(values), at, func(i int) any { return draw(values[i]) }))
}

// Choice is Slider with a drop-down list, which starts at the first value.
func Choice[T any](label string, values []T, draw func(T) any) {
	Pick(label, namesOf(values), func(i int) any { return draw(values[i]) })
}

// Pick is Choice among things that have names. Draw gets the position of the chosen name.
func Pick(label string, names []string, draw func(i int) any) {
	Show(control(list, label, names, 0, draw))
}

// Steps returns first, first+1, …, last.
func Steps(first, last int) []int { return xslices.Iota(first, max(0, last-first+1)) }

// namesOf writes real numbers with four digits, and anything else as fmt.Sprint does.
func namesOf[T any](values []T) (names []string) {
	for _, value := range values {
		name := fmt.Sprint(value)
		if x, isReal := any(value).(float64); isReal {
			name = strconv.FormatFloat(x, 'g', 4, 64)
		}
		names = append(names, name)
	}
	return names
}

// inputAttributes keep a reloaded page at the starting frame. They also keep plain keys, such as the
// arrows, from JupyterLab's shortcuts, and leave it the likes of Shift+Enter and Ctrl+S.
const inputAttributes = `autocomplete="off" onkeydown="` +
	`if (!(event.ctrlKey || event.metaKey || event.altKey || ['Enter', 'Escape'].includes(event.key))) event.stopPropagation()"`

// slider's value is a position, so aria-valuetext gives a screen reader the name.
func slider(label string, names []string, start int) string {
	return fmt.Sprintf(`<input type="range" min="0" max="%d" value="%d" aria-label="%s" aria-valuetext="%s" %s `+
		`style="vertical-align:middle;width:16em;max-width:60%%"> <output aria-hidden="true">%[4]s</output>`,
		len(names)-1, start, html.EscapeString(label), html.EscapeString(names[start]), inputAttributes)
}

// list leaves the first option selected.
func list(_ string, names []string, _ int) string {
	var options strings.Builder
	for i, name := range names {
		fmt.Fprintf(&options, `<option value="%d">%s</option>`, i, html.EscapeString(name))
	}
	return `<select ` + inputAttributes + ` style="max-width:100%">` + options.String() + "</select>"
}

const switchFrames = `const frames = this.querySelectorAll('[data-frame]'), chosen = frames[event.target.value];
frames.forEach(f => f.style.display = f === chosen ? 'block' : 'none');
this.querySelectorAll('output').forEach(o => o.textContent = chosen.dataset.frame);
this.querySelector('[aria-valuetext]')?.setAttribute('aria-valuetext', chosen.dataset.frame)`

// asleep shows only in a notebook that is not trusted. There JupyterLab removes the control's handler,
// and also the style element that hides this note. The cell alone cannot run, as it needs the imports.
const asleep = `<style>style+.grwnn-asleep{display:none}</style> ` +
	`<em class="grwnn-asleep">To wake the control, choose Run ▸ Run All Cells.</em>`

func control(input func(label string, names []string, start int) string, label string, names []string, start int, draw func(i int) any) markup {
	if len(names) == 0 {
		Must(0, errors.New("the control has no values"))
	}
	var frames strings.Builder
	for i, name := range names {
		display := "none"
		if i == start {
			display = "block"
		}
		fmt.Fprintf(&frames, `<div data-frame="%s" style="display:%s">%s</div>`, html.EscapeString(name), display, render([]any{draw(i)}, frame))
	}
	return markup(fmt.Sprintf(`<div class="grwnn-control" oninput="%s"><p><label><b>%s</b> %s</label>%s</p>%s</div>`,
		switchFrames, html.EscapeString(label), input(label, names, start), asleep, frames.String()))
}
