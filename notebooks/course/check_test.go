package course

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
)

func walks(g *data.Graph, length int) float64 {
	all, _ := CountWalks(g, length)
	return all
}

func step(twice bool) any {
	return func(a, h, s, z *mat.Dense, lambda float64) *mat.Dense {
		var next mat.Dense
		if twice {
			z.MulElem(s, z)
		}
		next.Product(a, z, h)
		next.Apply(func(v, i int, x float64) float64 { return 1 + lambda*s.At(v, i)*x }, &next)
		return &next
	}
}

func solveWith(transform func(*mat.Dense) mat.Matrix) any {
	return func(m, q *mat.Dense) *mat.Dense {
		var system, x mat.Dense
		system.Sub(mat.NewDiagDense(2, []float64{1, 1}), transform(m))
		return must(&x, x.Solve(&system, q))
	}
}

// firstDifference returns the least walk length at which a hidden edge tells the marked cycles apart.
func firstDifference(n int) int {
	two, one := MarkedCycles(n)
	ends := mat.NewDense(2*n, 2, nil)
	ends.Apply(func(v, _ int, _ float64) float64 { return float64(1 + two.Labels[0][v]) }, ends)
	x, y := must(kernel.Walks(two, Complete(2), 2*n, kernel.Options{Start: ends})), must(kernel.Walks(one, Complete(2), 2*n, kernel.Options{Start: ends}))
	for length := range x {
		if x[length] != y[length] {
			return length
		}
	}
	return -1
}

// The right answers are computed here by other means than the checkers use.
func TestEachCheckerAcceptsTheSolutionAndExplainsALikelySlip(t *testing.T) {
	var cube mat.Dense
	cube.Pow(G.Adjacency(), 3)
	_, forward := CountWalks(G, 2)
	regular := must(kernel.Exact(Complete(4), Cycle(5), kernel.Options{Lambda: 0.1}))
	answers := map[string][2]any{
		"1.1": {cube.At(0, 2), 1},
		"1.2": {walks(must(kernel.Product(G, Complete(3), kernel.Options{})), 1) / 2, 12},
		"1.3": {func(g, h *data.Graph, l int) float64 { return walks(g, l) * walks(h, l) }, func(g, h *data.Graph, l int) float64 { return walks(g, l) + walks(h, l) }},
		"2.1": {0.1 / regular.Radius, 0.05},
		"2.2": {regular.Value, 30},
		"2.3": {0.0278, 1.0 / 45},
		"3.1": {func(xy, xx, yy float64) float64 { return math.Sqrt(xx + yy - 2*xy) }, func(xy, xx, yy float64) float64 { return xx + yy - 2*xy }},
		"3.2": {forward, 18},
		"3.3": {4110 + 4110*4109/2, 4110 * 4110},
		"4.1": {step(true), step(false)},
		"4.2": {math.Ceil(math.Log(1e-4) / math.Log(0.9)), 87},
		"5.1": {must(kernel.Exact(Complete(4), Complete(4), kernel.Options{Lambda: 0.1})).ByLambda, 1440},
		"5.2": {solveWith((*mat.Dense).T), solveWith(func(m *mat.Dense) mat.Matrix { return m })},
		"6.1": {10880, 11840},
		"6.2": {0.750, 0.8176},
		"7.1": {firstDifference(9), 5},
		"7.2": {math.Ceil(24 * math.Ln2 / math.Log(5)), 10},
		"8.1": {(2*21 + 1) * 32, 2 * 21 * 32},
		"8.2": {column((3+6+9)/3, (6+3+9)/3, (9+3+6+18)/4, (18+9)/2.0), column((6+9)/2.0, (3+9)/2, (3+6+18)/3, 9)},
		"8.3": {20 * 4 * 0.8 / (1 - 0.8), 400},
	}
	for name := range exercises {
		right, wrong := Check(name, answers[name][0]), Check(name, answers[name][1])
		if right != "✓ Correct." || !strings.HasPrefix(wrong, "✗ Not yet.") || strings.Contains(wrong, "smaller case") {
			t.Errorf("%s: %s and %s", name, right, wrong)
		}
	}
}

func TestOddAnswersGetAVerdict(t *testing.T) {
	for want, verdict := range map[string]string{
		"no exercise": Check("9.9", 1), "Not answered": Check("1.1", 0), "does not take a string": Check("1.1", "4"), "smaller case": Check("1.1", math.NaN()),
		"function failed": Check("5.2", func(m, q *mat.Dense) *mat.Dense { m.Mul(q, q); return m }),
	} {
		if !strings.Contains(verdict, want) {
			t.Errorf("got %q, want %q", verdict, want)
		}
	}
}

func TestAnAnswerWithFewDigitsIsToldSo(t *testing.T) {
	for _, c := range []struct {
		exercise string
		answer   any
		want     string
	}{
		{"2.3", 0.028, "Nearly"}, {"2.3", 0.027, "Nearly"}, {"2.3", 0.03, "Nearly"}, {"2.1", 0.166, "Nearly"}, {"2.1", 0.17, "Nearly"},
		{"2.3", 0.0278, "Correct"}, {"2.1", float32(1.0 / 6), "Correct"}, {"1.1", int64(4), "Correct"},
		{"2.3", 0.029, "smaller case"}, {"2.2", 49, "smaller case"}, {"4.2", 90, "smaller case"}, {"2.3", 0.022, "self-loops"},
		{"2.3", 0.02, "smaller case"}, {"2.1", 0.1, "smaller case"},
		{"2.1", 0, "write 1.0 / 3"}, {"2.1", 0.0, "Not answered yet"}, {"2.1", nil, "does not take"}, {"2.1", []int{1}, "does not take"},
	} {
		if got := Check(c.exercise, c.answer); !strings.Contains(got, c.want) {
			t.Errorf("%s with %v: got %q, want %q", c.exercise, c.answer, got, c.want)
		}
	}
}

func TestAPanicInAnAnswerIsItsVerdict(t *testing.T) {
	verdict := Check("5.2", func(m, q *mat.Dense) *mat.Dense {
		x := mat.DenseCopyOf(q)
		x.Mul(q, m)
		return x
	})
	if want := "✗ Your function failed: mat: dimension mismatch"; verdict != want {
		t.Errorf("got %q, want %q", verdict, want)
	}
}

func TestAWholeNumberIsRightOrWrong(t *testing.T) {
	for name, e := range exercises {
		if _, isNumber := e.evaluate(1); !isNumber || e.want != math.Trunc(e.want) {
			continue
		}
		if got := Check(name, math.Nextafter(e.want, 0)); got != "✓ Correct." {
			t.Errorf("%s, off by one bit: %s", name, got)
		}
		for _, answer := range []float64{e.want + 1, e.want * 1.002, e.want - 0.01, significant(e.want, 1), significant(e.want, 2)} {
			if got := Check(name, answer); answer != e.want && !strings.HasPrefix(got, "✗ Not yet.") {
				t.Errorf("%s with %v for %v: %s", name, answer, e.want, got)
			}
		}
	}
}
