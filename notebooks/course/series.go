package course

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// Limit returns the λ below which the walks of a product graph have a sum. It is infinite if there
// are no long walks.
func Limit(product *data.Graph) float64 { return 1 / product.SpectralRadius() }

// Verdict says whether the series has a sum at this λ, and why.
func Verdict(lambda, limit float64) string {
	growth := lambda / limit
	switch {
	case !(lambda > 0):
		return fmt.Sprintf("λ is %v, but must be positive. In Go 1/20 is 0: write 1.0 / 20.", lambda)
	case math.IsInf(limit, 1):
		return "The product graph has no long walks, so the series has a sum for every λ."
	case math.Abs(growth-1) <= 1e-9:
		return fmt.Sprintf("λ = %.4g is at the limit 1/ρ. The terms do not shrink, and the series has no sum.", lambda)
	case growth > 1:
		return fmt.Sprintf("λ = %.4g is past the limit 1/ρ = %.4g. With λρ = %.4g the terms grow, and the series has no sum.", lambda, limit, growth)
	}
	return fmt.Sprintf("λ = %.4g is below the limit 1/ρ = %.4g. With λρ = %.4g the terms shrink, and the series has a sum.", lambda, limit, growth)
}

// Lambdas returns fractions of a limit, rounded to three digits. The fraction 1 is the limit itself.
// An infinite limit counts as 1.
func Lambdas(limit float64, fractions ...float64) (lambdas []float64) {
	if math.IsInf(limit, 1) {
		limit = 1
	}
	for _, fraction := range fractions {
		lambda := significant(fraction*limit, 3)
		if fraction == 1 || (lambda < limit) != (fraction < 1) { // rounding must not cross the limit
			lambda = fraction * limit
		}
		lambdas = append(lambdas, lambda)
	}
	return lambdas
}

func significant(x float64, digits int) float64 {
	return must(strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64))
}

// DrawSeries draws the terms of a series, and their running sum beside the closed form. NaN means
// that the closed form has no value. A sum that runs away is cut off before it dwarfs the closed form.
func DrawSeries(terms []float64, closedForm float64) plots.Figure {
	each := plots.Chart{Title: "the terms", XLabel: "walk length l", YLabel: "common walks, weighted by λ", YRange: [2]float64{0, 1}}
	total := plots.Chart{Title: "the closed form has no value", XLabel: "longest walk counted", YLabel: "kernel value", YRange: [2]float64{0, 1}}
	for l, sum := range floats.CumSum(make([]float64, len(terms)), terms) {
		each.Add("term", float64(l), terms[l])
		total.Add("partial sum", float64(l), sum)
		if l >= 3 && sum > 15*math.Abs(closedForm) {
			break
		}
	}
	each.Series[0].Colour = plots.Green
	if !math.IsNaN(closedForm) {
		total.Title = strings.Replace(fmt.Sprintf("the closed form is %.6g", closedForm), " -", " −", 1)
		total.Level("closed form", closedForm, 0, float64(len(total.Series[0].X)-1), plots.Blue)
	}
	return plots.Row(each, total)
}

// DrawClosedForm draws the closed form for every λ up to well past the limit. It leaves out the largest
// values, around the poles.
func DrawClosedForm(limit float64, closedForm func(lambda float64) float64) plots.Chart {
	const points = 100
	widest, tallest := 1.4*Lambdas(limit, 1)[0], 10*closedForm(0)
	sum := plots.Series{Name: "the sum", Colour: plots.Blue}
	solution := plots.Series{Name: "a solution, but no sum", Colour: plots.Sky, Style: plots.Dots}
	for i := range points + 1 {
		lambda := widest * float64(i) / points
		k, series := closedForm(lambda), &sum
		if lambda >= limit {
			series = &solution
		}
		if math.Abs(k) <= tallest {
			series.X, series.Y = append(series.X, lambda), append(series.Y, k)
		}
	}
	chart := plots.Chart{XLabel: "λ", YLabel: "closed form", XRange: [2]float64{0, widest}, Series: []plots.Series{sum}}
	if limit < widest {
		pole := plots.Series{Name: fmt.Sprintf("the limit, %.4g", limit), X: []float64{limit, limit}, Y: []float64{-tallest, tallest}}
		pole.Style, pole.Colour = plots.Dashed, plots.Purple
		chart.Series = append(chart.Series, solution, pole)
	}
	return chart
}
