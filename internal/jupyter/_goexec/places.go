package goexec

import (
	"io"
	"regexp"
)

var unfinishedPlace = regexp.MustCompile(`\S*main(_test)?\.go(:\d*)?$`)

// wholePlaces passes a file's name on together with its line, so that GoNB can name the cell instead.
// A panic prints the two one after the other.
type wholePlaces struct {
	to   io.Writer
	held []byte
}

func (w *wholePlaces) Write(p []byte) (int, error) {
	text := append(w.held, p...)
	w.held = unfinishedPlace.Find(text)
	if len(w.held) == len(text) {
		return len(p), nil
	}
	_, err := w.to.Write(text[:len(text)-len(w.held)])
	return len(p), err
}
