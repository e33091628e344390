package nb

import (
	"time"

	"github.com/janpfeifer/gonb/gonbui"
)

// Live is a place in a cell's output that is drawn again and again. The zero value is ready for use.
type Live struct {
	id    string
	shown time.Time
}

// Update is Show without the links that download, and does nothing if the place was drawn in the last quarter of a second.
func (l *Live) Update(things ...any) {
	if time.Since(l.shown) > 250*time.Millisecond {
		l.show(things, passing)
	}
}

// Show replaces what the place holds. It takes what the function Show takes.
func (l *Live) Show(things ...any) { l.show(things, result) }

func (l *Live) show(things []any, r role) {
	if !gonbui.IsNotebook {
		Show(things...)
		return
	}
	if l.id == "" {
		l.id = gonbui.UniqueId()
	}
	gonbui.UpdateHTML(l.id, render(things, r))
	gonbui.Sync()
	l.shown = time.Now()
}

// Progress returns a function for an experiment.Runner that keeps one line of progress up to date.
func Progress() func(line string, done float64) {
	var live Live
	return func(line string, done float64) {
		if done >= 1 {
			live.Show(line)
		} else {
			live.Update(line)
		}
	}
}
