package course

import (
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"

	"github.com/grwnn/grwnn/internal/usercode"
)

// Check returns the verdict on an answer to an exercise, such as "1.2": a number, or the function
// that the exercise asks for. It starts with "✓" if the answer is right, and names a likely slip.
func Check(exercise string, answer any) (verdict string) {
	e, known := exercises[exercise]
	if !known {
		return fmt.Sprintf("There is no exercise %q.", exercise)
	}
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "Error: %v%s\n", fault, usercode.Callers()) // the kernel turns those into cells and lines
			verdict = fmt.Sprint("✗ Your function failed: ", fault)
		}
	}()
	got, fits := e.evaluate(answer)
	near := func(want float64) bool { return math.Abs(got-want) <= e.tolerance*math.Abs(want) }
	switch {
	case !fits:
		return fmt.Sprintf("✗ This exercise does not take a %T. Keep the form that the cell had.", answer)
	case answer == 0 && e.isFraction: // the cell came with 0.0, which is no int
		return "✗ Not yet. Your answer is the whole number 0. Go drops the remainder when it divides whole numbers, so 1/3 is 0: write 1.0 / 3."
	case got == 0:
		return "Not answered yet."
	case near(e.want):
		return "✓ Correct."
	case e.isFraction && isShortened(got, e.want):
		return "Nearly. Give at least four digits, or let Go compute the value."
	}
	for _, slip := range slices.Sorted(maps.Keys(e.slips)) {
		if near(slip) || e.isFraction && got == significant(slip, 2) {
			return "✗ Not yet. " + e.slips[slip]
		}
	}
	return "✗ Not yet. Try the question on a smaller case that you can check by hand."
}

// isShortened reports whether got is a positive value rounded to one digit, or rounded or cut off
// after two or three.
func isShortened(got, value float64) bool {
	for digits := 2; digits <= 3; digits++ {
		unit := math.Pow(10, math.Floor(math.Log10(value))+1-float64(digits))
		if got == significant(value, digits) || got == significant(unit*math.Floor(value/unit), digits) {
			return true
		}
	}
	return got == significant(value, 1)
}

// exercise reduces an answer to one number. A function's is its result on a case with no symmetry.
type exercise struct {
	evaluate        func(answer any) (value float64, fits bool)
	want, tolerance float64
	slips           map[float64]string
	isFraction      bool
}

func asNumber(answer any) (float64, bool) {
	switch value := reflect.ValueOf(answer); {
	case value.CanInt():
		return float64(value.Int()), true
	case value.CanFloat():
		return value.Float(), true
	}
	return 0, false
}

// number accepts a fraction with three significant digits. A whole number is right or wrong, up to Go's own rounding.
func number(want float64, slips map[float64]string) exercise {
	if want == math.Trunc(want) {
		return exercise{evaluate: asNumber, want: want, tolerance: 1e-9, slips: slips}
	}
	return exercise{evaluate: asNumber, want: want, tolerance: 2.5e-3, slips: slips, isFraction: true}
}

func function[F any](try func(F) float64, want float64, slips map[float64]string) exercise {
	evaluate := func(answer any) (float64, bool) {
		f, fits := answer.(F)
		if !fits {
			return 0, false
		}
		return try(f), true
	}
	return exercise{evaluate: evaluate, want: want, tolerance: 1e-6, slips: slips}
}
