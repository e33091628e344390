package data

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime"
	"strings"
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
		err := readLines(fstest.MapFS{"l.txt.gz": {Data: packed.Bytes()}}, "l.txt.gz", limit, func(int, []byte) error {
			lines++
			return nil
		})
		if refused != (err != nil) || refused != (lines == 0) {
			t.Errorf("%d bytes: %d lines, %v", size, lines, err)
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
	files := fstest.MapFS{"g.jsonl": {Data: append(bytes.Repeat([]byte(" "), maxLineBytes), `{"edges": [[0, 1]]}`...)}}
	if _, err := Read(t.Context(), files, ReadOptions{}); err == nil || !strings.Contains(err.Error(), "g.jsonl:1: the line is too long") {
		t.Error(err)
	}
}

func TestASparseTableIsRefusedBeforeItIsFilled(t *testing.T) {
	const side = 1 << 14
	text := `{"nodes": [` + strings.Repeat("{},", side) + `{"x": [` + strings.Repeat("1,", side) + `1]}]}`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Read(t.Context(), fstest.MapFS{"g.json": {Data: []byte(text)}}, ReadOptions{})
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "more than the limit") || taken > maxCells {
		t.Errorf("%v, after %d bytes", err, taken)
	}
}

// The time for each column must not grow with their number.
func BenchmarkWideVertices(b *testing.B) {
	for _, columns := range []int{1000, 16000} {
		vertex := `{"x": [` + strings.Repeat("0.5,", columns-1) + `1]}`
		files := fstest.MapFS{"g.json": {Data: []byte(`{"nodes": [` + vertex + "," + vertex + `]}`)}}
		b.Run(fmt.Sprint(columns), func(b *testing.B) {
			for b.Loop() {
				d, err := Read(b.Context(), files, ReadOptions{})
				if err == nil { // again, as a saved model would
					encoding := NewEncoding(d.Graphs)
					if d, err = Read(b.Context(), files, encoding.ReadOptions()); err == nil {
						_, err = encoding.Conform(d.Graphs)
					}
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*columns), "ns/column")
		})
	}
}
