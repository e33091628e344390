package structure

import (
	"errors"
	"slices"

	"github.com/grwnn/grwnn/data"
)

// The lengths of the cycles that InducedCycles counts.
const (
	ShortestCycle = 3
	LongestCycle  = 6
)

// maxExtensions bounds the search in one graph to about a second.
const maxExtensions = 1 << 24

// CycleCounts has a count for each length from ShortestCycle on.
type CycleCounts [LongestCycle - ShortestCycle + 1]int

// InducedCycles counts, for each edge, the cycles through it that have no chord. An edge on none is left out.
func InducedCycles(g *data.Graph) (map[Pair]CycleCounts, error) {
	c := cycleSearch{adjacency: simple(g), counts: map[Pair]CycleCounts{}}
	for v := range c.adjacency {
		c.extend(append(make([]int32, 0, LongestCycle), int32(v)))
	}
	if c.extensions > maxExtensions {
		return nil, errors.New("it is too dense for its cycles to be counted")
	}
	return c.counts, nil
}

type cycleSearch struct {
	adjacency
	counts     map[Pair]CycleCounts
	extensions int
}

// extend finds the cycles that begin with a chordless path. Each is found once: from its lowest vertex,
// and in the direction of the lower of that one's two neighbours.
func (c *cycleSearch) extend(path []int32) {
	first, last := path[0], path[len(path)-1]
	for _, next := range c.adjacency[last] {
		c.extensions++
		if c.extensions > maxExtensions {
			return
		}
		if next <= first || c.touchesInside(path, next) {
			continue
		}
		longer := append(path, next) //nolint:gocritic // the calls of one search share this memory
		closes := len(path) > 1 && c.joins(first, next)
		switch {
		case closes && path[1] < next:
			c.count(longer)
		case !closes && len(longer) < LongestCycle:
			c.extend(longer)
		}
	}
}

// touchesInside tells whether a vertex is, or is joined to, one of a path's vertices between its ends.
func (c *cycleSearch) touchesInside(path []int32, v int32) bool {
	return len(path) > 2 && slices.ContainsFunc(path[1:len(path)-1], func(u int32) bool { return u == v || c.joins(u, v) })
}

func (c *cycleSearch) count(cycle []int32) {
	for i, v := range cycle {
		edge := NewPair(v, cycle[(i+1)%len(cycle)])
		counts := c.counts[edge]
		counts[len(cycle)-ShortestCycle]++
		c.counts[edge] = counts
	}
}
