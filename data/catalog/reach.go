package catalog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data"
)

// The tasks of reach are made and not downloaded. Their names are like reach-tree-16.

// The least and the largest distance of a task.
const nearest, farthest = 2, 256

// The labels of a task's vertices are the two marks, and then some that mean nothing.
const markX, markY, firstPlain, plainLabels = 0, 1, 2, 4

// piece is a connected graph, with two vertices at the task's distance.
type piece struct {
	order int
	edges []data.Edge
	ends  [2]int
}

var shapes = map[string]func(random *rand.Rand, distance int) piece{"path": pathPiece, "tree": treePiece, "grid": gridPiece}

// pathPiece goes on for up to three vertices beyond each end.
func pathPiece(random *rand.Rand, distance int) piece {
	before, after := random.IntN(4), random.IntN(4)
	p := piece{order: before + distance + 1 + after, ends: [2]int{before, before + distance}}
	for v := 1; v < p.order; v++ {
		p.edges = append(p.edges, data.Edge{From: v - 1, To: v})
	}
	return p
}

// treePiece hangs twigs on a path.
func treePiece(random *rand.Rand, distance int) piece {
	p := pathPiece(random, distance)
	for range distance/4 + random.IntN(distance/4+2) {
		p.edges = append(p.edges, data.Edge{From: random.IntN(p.order), To: p.order})
		p.order++
	}
	return p
}

// gridPiece has four rows. The ends may lie in any of them.
func gridPiece(random *rand.Rand, distance int) piece {
	const rows = 4
	down := random.IntN(min(rows, distance+1))
	row, before, after := random.IntN(rows-down), random.IntN(2), random.IntN(2)
	columns := before + distance - down + 1 + after
	p := piece{order: rows * columns, ends: [2]int{before*rows + row, (before+distance-down)*rows + row + down}}
	for v := range p.order {
		if v%rows > 0 {
			p.edges = append(p.edges, data.Edge{From: v - 1, To: v})
		}
		if v >= rows {
			p.edges = append(p.edges, data.Edge{From: v - rows, To: v})
		}
	}
	return p
}

// Reach makes the task of telling whether two marks at a distance are alike. The shape is "path", "tree" or "grid", and
// the distance is from 2 to 256. [Open] knows it by a name such as reach-tree-16.
//
// A graph has two pieces of that shape, with two marks each. In the class "alike" one piece has X and X, and the other Y and Y.
// In the class "unlike" both have X and Y. So counting the marks is of no use, and nor are the other vertices'
// four labels, which are drawn at random. The dataset has its own split, into 320, 64 and 200 graphs.
func Reach(shape string, distance int) (*data.Dataset, error) {
	if shapes[shape] == nil || distance < nearest || distance > farthest {
		return nil, fmt.Errorf("a task of reach is a path, a tree or a grid with a distance from %d to %d, and not a %q with %d", nearest, farthest, shape, distance)
	}
	random := rand.New(rand.NewPCG(uint64(distance), 0))
	d := &data.Dataset{Name: fmt.Sprintf("reach-%s-%d", shape, distance), ClassNames: []string{"unlike", "alike"}}
	var fold data.Fold
	add := func(count int) (positions []int) {
		for range count {
			class := len(d.Graphs) % 2
			g := marked(random, shapes[shape](random, distance), shapes[shape](random, distance), class == 1)
			g.Name = strconv.Itoa(len(d.Graphs))
			positions = append(positions, len(d.Graphs))
			d.Graphs, d.Classes = append(d.Graphs, g), append(d.Classes, class)
		}
		return positions
	}
	fold.Train, fold.Validation, fold.Test = add(320), add(64), add(200)
	d.Folds = &data.Folds{Origin: OwnSplit, All: []data.Fold{fold}}
	return d, nil
}

// OwnSplit is the Origin of the one fold of a task of reach, and of Peptides-func.
const OwnSplit = "the dataset's own split"

// marked puts two pieces side by side, and labels them.
func marked(random *rand.Rand, first, second piece, alike bool) *data.Graph {
	edges := slices.Clone(first.edges)
	for _, e := range second.edges {
		edges = append(edges, data.Edge{From: first.order + e.From, To: first.order + e.To})
	}
	labels := make([]int, first.order+second.order)
	for v := range labels {
		labels[v] = firstPlain + random.IntN(plainLabels)
	}
	labels[first.ends[0]], labels[first.order+second.ends[0]] = markX, markY
	labels[first.ends[1]], labels[first.order+second.ends[1]] = markY, markX
	if alike {
		labels[first.ends[1]], labels[first.order+second.ends[1]] = markX, markY
	}
	g, _ := data.NewGraph(len(labels), edges) // the edges are valid
	g.Labels = [][]int{labels}
	return g
}

// reachNamed returns the shape and the distance in a task's name.
func reachNamed(name string) (shape string, distance int, is bool) {
	rest, prefixed := strings.CutPrefix(strings.ToLower(name), "reach-")
	shape, number, _ := strings.Cut(rest, "-")
	distance, _ = strconv.Atoi(number)
	return shape, distance, prefixed && shapes[shape] != nil && number == strconv.Itoa(distance)
}
