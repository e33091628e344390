package text

import (
	"fmt"
	"testing"
)

// Garbage for each of 57 million rows would add a gigabyte to the peak of reading ogbg-code2.
func TestARowAsProgramsWriteItIsSplitInPlace(t *testing.T) {
	for text, want := range map[string]string{"17": "[17]", "3,4": "[3 4]", "3, 4": "[3 4]"} {
		line, fields := []byte(text), make([][]byte, 2)
		allocations := testing.AllocsPerRun(10, func() { fields = appendFields(fields[:0], line) })
		if got := fmt.Sprintf("%s", fields); got != want || allocations != 0 {
			t.Errorf("%q gives %s with %v allocations", text, got, allocations)
		}
	}
}
