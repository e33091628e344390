package plots

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// position is where a value lies on an axis. Logarithms are taken here, because gonum's own
// logarithmic axis leaves a gap above the picture.
func position(value float64, log bool) float64 {
	if log {
		return math.Log10(value)
	}
	return value
}

// fitAxis widens an axis from its data to the range, and by a fraction of its length at both ends.
// If whole, it has ticks at whole numbers only.
func fitAxis(axis *plot.Axis, covers [2]float64, log, whole bool, pad float64) {
	if covers != [2]float64{} && (!log || covers[0] > 0) {
		axis.Min, axis.Max = min(axis.Min, position(covers[0], log)), max(axis.Max, position(covers[1], log))
	}
	if axis.Min > axis.Max { // no data
		axis.Min, axis.Max = 1, 1
	}
	if pad *= axis.Max - axis.Min; pad <= 1e-12*math.Abs(axis.Max) {
		pad = max(0.5, 0.1*math.Abs(axis.Max))
	}
	axis.Min, axis.Max = axis.Min-pad, axis.Max+pad
	ticks := linearTicks(axis.Min, axis.Max)
	if log {
		ticks = logTicks(math.Pow(10, max(axis.Min, -300)), math.Pow(10, min(axis.Max, 300)))
	}
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return whole && math.Abs(t.Value-math.Round(t.Value)) > 1e-9 })
	for i := range ticks {
		ticks[i].Value = position(ticks[i].Value, log)
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

// nameAxis labels the positions 1, 2, 3… with names.
func nameAxis(axis *plot.Axis, names []string) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i + 1), Label: name})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 0.4, float64(len(names))+0.6, ticks
}

// linearTicks steps by 1, 2 or 5 times a power of ten. Gonum's own ticks are often too few to read by.
func linearTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 7 {
			step *= factor
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		ticks = append(ticks, tick(i*step))
	}
	return ticks
}

func logTicks(low, high float64) (ticks []plot.Tick) {
	decades, multiples := math.Log10(high)-math.Log10(low), []float64{1}
	if decades < 0.8 {
		return linearTicks(low, high)
	} else if decades < 2.5 {
		multiples = []float64{1, 2, 5}
	}
	step := math.Ceil(decades / 7)
	for power := step * math.Floor(math.Log10(low)/step); power <= math.Log10(high); power += step {
		for _, m := range multiples {
			if value := m * math.Pow(10, power); low <= value && value <= high {
				ticks = append(ticks, tick(value))
			}
		}
	}
	return ticks
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e−", "-", "−")

func tick(value float64) plot.Tick {
	if value == 0 {
		return plot.Tick{Label: "0"} // not −0
	}
	return plot.Tick{Value: value, Label: shortExponent.Replace(strconv.FormatFloat(value, 'g', 6, 64))}
}
