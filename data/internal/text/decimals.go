package text

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	grouped  = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+([,.]\d+)?$`)
	oneGroup = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}$`)
)

// WithPoint writes a number as package strconv reads it.
var WithPoint = strings.NewReplacer(",", ".", "−", "-").Replace

// Decimals parses one column of numbers, which has decimal points or decimal commas throughout.
type Decimals struct {
	Column                string
	point, comma, unclear error // the first of each, as the fault that it may turn out to be
}

// Parse reads the column's next number.
func (d *Decimals) Parse(at Place, text string) (float64, error) {
	x, err := strconv.ParseFloat(WithPoint(text), 64)
	switch {
	case text == "":
		return 0, at.Fault("the value of %q is missing", d.Column)
	case err != nil && grouped.MatchString(text):
		return 0, at.Fault("%.40q in %q has a thousands separator: save the numbers without one", text, d.Column)
	case err != nil || !(math.Abs(x) <= math.MaxFloat32):
		return 0, at.Fault("%.40q in %q is not a finite number within the range of float32", text, d.Column)
	case strings.Contains(text, "."):
		if d.point == nil {
			d.point = at.Fault("%.40q has a point, but other values of %q have a comma: use one decimal mark, and no thousands separator", text, d.Column)
		}
	case !strings.Contains(text, ",") || d.comma != nil:
	case !at.semicolons && oneGroup.MatchString(text):
		d.unclear = cmp.Or(d.unclear, at.Fault("the comma of %.40q in %q may be a decimal mark or a thousands separator: write decimals with a point, and no separator", text, d.Column))
	default:
		d.comma = at.Fault("a decimal comma")
	}
	return x, nil
}

// Finish returns an error if the column's commas are ambiguous.
func (d *Decimals) Finish() error {
	if d.comma != nil {
		return d.point
	}
	return d.unclear
}
