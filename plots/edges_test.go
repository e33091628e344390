package plots

import (
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestAnEdgeBendsOnlyRoundAVertexInItsWay(t *testing.T) {
	pen := edgePen{at: []vg.Point{{}, {X: 40}, {X: 80}, {X: 40, Y: 20}}, radius: 10}
	if bend := pen.bend(0, 1); bend != 0 {
		t.Errorf("an edge with a free way bends by %v", bend)
	}
	// Vertex 1 is on the straight line, and vertex 3 just to its left.
	if there, back := pen.bend(0, 2), pen.bend(2, 0); there > -pen.radius || back != -there {
		t.Errorf("the edge past vertex 1 bends by %v there and %v back", there, back)
	}
}
