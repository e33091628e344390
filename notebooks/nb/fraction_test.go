package nb

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFractionThatGoMakesZeroIsCaught(t *testing.T) {
	for code, want := range map[string]string{
		"func main() { fit(Settings{Lambda: 1/20}) }":       "1/20 is 0 in Go, which divides whole numbers without a remainder: write 1.0/20\n\tat main.go:2",
		"func main() { x := []float64{0.1, 1 / (4 * 5)} }":  "write 1.0/(4 * 5)\n\tat main.go:2",
		"func main() { x := -1/6 * y }":                     "write -1.0/6\n\tat main.go:2",
		"var (\n\ta = 1\n\tb, c = S{\nLambda: 1/20}, 2\n)":  "write 1.0/20\n\tat main.go:5",
		"const lambda = 1/20":                               "write 1.0/20\n\tat main.go:2",
		"func f() float64 { return 1/3 }":                   "write 1.0/3\n\tat main.go:2",
		"func (t *T) f() float64 { return 1/3 }":            "write 1.0/3\n\tat main.go:2",
		"var _ = 1/3":                                       "write 1.0/3\n\tat main.go:2",
		"func main() { f(1.0/20, 1/20.0, 1/x, x*1/20) }":    "<nil>",
		"func main() { f(7/2, 20/20, 0/3, `1/20`) } // 1/2": "<nil>",
	} {
		source, err := parseCell("main.go", []byte("package main\n"+code))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(source.checkFractions()); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want it to end in %q", code, got, want)
		}
	}
}
