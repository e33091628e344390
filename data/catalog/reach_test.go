package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// partner returns the label of the other mark that a mark can reach, and its distance.
func partner(g *data.Graph, mark int) (label, distance int) {
	distances := map[int]int{mark: 0}
	for queue := []int{mark}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if v != mark && g.Labels[0][v] < firstPlain {
			return g.Labels[0][v], distances[v]
		}
		for u := range g.Neighbours(v) {
			if _, seen := distances[u]; !seen {
				distances[u], queue = distances[v]+1, append(queue, u)
			}
		}
	}
	return -1, -1
}

func TestTheMarksOfATaskAreAtItsDistanceAndDecideTheClass(t *testing.T) {
	for shape := range shapes {
		for _, distance := range []int{2, 3, 17} {
			d := Must(Open(t.Context(), fmt.Sprintf("Reach-%s-%d", shape, distance), data.ReadOptions{}))(t)
			Must(0, d.Check())(t)
			for i, g := range d.Graphs {
				var marks []int
				for v, own := range g.Labels[0] {
					if own >= firstPlain {
						continue
					}
					marks = append(marks, own)
					if other, got := partner(g, v); got != distance || (other == own) != (d.Classes[i] == 1) {
						t.Fatalf("in graph %d of %s, of the class %d, the mark %d has %d at the distance %d", i, d.Name, d.Classes[i], own, other, got)
					}
				}
				if slices.Sort(marks); !slices.Equal(marks, []int{markX, markX, markY, markY}) {
					t.Fatalf("graph %d of %s has the marks %v", i, d.Name, marks)
				}
			}
		}
	}
}

func TestATaskOutOfRangeIsRefused(t *testing.T) {
	for name, want := range map[string]string{"reach-tree-1": "from 2 to 256", "reach-grid-9999": "from 2 to 256", "reach-ring-8": "such as reach-tree-16"} {
		if _, err := Open(t.Context(), name, data.ReadOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
