package plots

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// fitAxis widens an axis from its data to the range, and by a share of its length at both ends.
func fitAxis(axis *plot.Axis, covers [2]float64, log bool, pad float64) {
	if covers != [2]float64{} && (!log || covers[0] > 0) {
		axis.Min, axis.Max = min(axis.Min, covers[0]), max(axis.Max, covers[1])
	}
	if axis.Min > axis.Max { // no data
		axis.Min, axis.Max = 1, 1
	}
	low, high := axis.Min, axis.Max
	if log {
		low, high = math.Log(low), math.Log(high)
	}
	if pad *= high - low; pad <= 1e-12*math.Abs(high) {
		pad = max(0.5, 0.1*math.Abs(high))
	}
	axis.Min, axis.Max, axis.Tick.Marker = low-pad, high+pad, plot.TickerFunc(linearTicks)
	if log {
		axis.Min, axis.Max, axis.Tick.Marker, axis.Scale = math.Exp(axis.Min), math.Exp(axis.Max), plot.TickerFunc(logTicks), plot.LogScale{}
	}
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
	decades, multiples := math.Log10(high/low), []float64{1}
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
