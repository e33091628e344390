package data

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func TestALongLineIsRefused(t *testing.T) {
	const maxLineBytes = 16 << 20
	files := fstest.MapFS{"g.jsonl": {Data: append(bytes.Repeat([]byte(" "), maxLineBytes), `{"edges": [[0, 1]]}`...)}}
	if _, err := Read(t.Context(), files, ReadOptions{}); err == nil || !strings.Contains(err.Error(), "g.jsonl:1: the line is too long") {
		t.Error(err)
	}
}

func TestASparseTableIsRefusedBeforeItIsFilled(t *testing.T) {
	const side, maxCells = 1 << 14, 1 << 28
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
