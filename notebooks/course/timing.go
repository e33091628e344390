package course

import (
	"math"
	"time"
)

// Seconds returns the shortest time that work takes, of as many tries as fit in 50 ms and at least three.
func Seconds(work func()) float64 {
	shortest, begun := math.Inf(1), time.Now()
	for tries := 0; tries < 3 || time.Since(begun) < 50*time.Millisecond; tries++ {
		start := time.Now()
		work()
		shortest = min(shortest, time.Since(start).Seconds())
	}
	return shortest
}
