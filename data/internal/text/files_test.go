package text

import (
	"bytes"
	"compress/gzip"
	"testing"
	"testing/fstest"
)

func TestAGzipFileIsMeasuredBeforeItIsKept(t *testing.T) {
	const limit = 1 << 20
	for size, refused := range map[int]bool{limit: false, limit + 1: true} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(bytes.Repeat([]byte("1 2\n"), limit)[:size])
		_ = w.Close()
		lines := 0
		err := ReadLines(fstest.MapFS{"l.txt.gz": {Data: packed.Bytes()}}, "l.txt.gz", limit, func(int, []byte) error {
			lines++
			return nil
		})
		if refused != (err != nil) || refused != (lines == 0) {
			t.Errorf("%d bytes: got %d lines and the error %v, want refused: %t", size, lines, err, refused)
		}
	}
}

func TestALongLineIsSearchedOnce(t *testing.T) {
	var s lineSplitter
	// A line end among the bytes that it has seen shows whether it looks at them again.
	for _, text := range []string{"abc", "a\ncde"} {
		if advance, _, _ := s.split([]byte(text), false); advance != 0 {
			t.Errorf("%q was searched from its start", text)
		}
	}
}
