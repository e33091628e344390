package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// ogbTables has a path, a lone vertex and an edge. The last two tables make them syntax trees.
var ogbTables = [][2]string{
	{"raw/num-node-list", "3\n1\n2\n"}, {"raw/num-edge-list", "2\n0\n1\n"}, {"raw/edge", "2,1\n0,1\n0,1\n"}, {"raw/edge-feat", "7\n8\n9\n"},
	{"raw/node-feat", "1,0\n2,0\n3,0\n4,1\n5,1\n6,1\n"}, {"raw/graph-label", "0\n1\n0\n"},
	{"split/own/train", "2\n"}, {"split/own/valid", "0\n"}, {"split/own/test", "1\n"},
	{"raw/node_depth", "0\n1\n25\n0\n0\n1\n"}, {"raw/node_is_attributed", "1\n0\n1\n0\n0\n1\n"},
}

// ogb reads them as OGB's loader leaves them, with one table replaced.
func ogb(trees bool, changed, text string) (*data.Dataset, error) {
	files := []string{"ogbg_toy/processed/data.pt", "PK", "ogbg_toy/RELEASE_v1.txt", ""}
	for _, table := range ogbTables {
		if table[0] == changed {
			table[1] = text
		}
		if trees || !strings.HasPrefix(table[0], "raw/node_") {
			files = append(files, "ogbg_toy/"+table[0]+".csv.gz", zipped(table[1]))
		}
	}
	return folder(data.ReadOptions{}, files...)
}

func TestReadOGB(t *testing.T) {
	d := Must(ogb(false, "", ""))(t)
	g := d.Graphs[0]
	if got := fmt.Sprint(spell(d), g.Labels, g.EdgeLabels, *d.Folds); got != "0=0:; 0-1 1-2\n1=1:;\n2=0:; 0-1[[1 2 3] [0 0 0]] [[8 7]] {the dataset's own split [{0 [2] [0] [1]}]}" {
		t.Error(got)
	}
	d = Must(ogb(true, "raw/graph-label", "get name\nnull\n\"a,b\"\n"))(t)
	if g = d.Graphs[0]; fmt.Sprint(d.Words, g.Labels[2], g.Tokens, g.Directed(), g.Size()) != "[[get name] [null] [a,b]] [0 1 20] [0 2] true 2" {
		t.Errorf("%v %+v", d.Words, g)
	}
	for want, change := range map[string][2]string{
		"edge.csv.gz:3: there is no vertex 2": {"raw/edge", "2,1\n0,1\n0,2\n"}, "node-feat.csv.gz:": {"raw/node-feat", "1,0\n"},
		"graph-label.csv.gz:": {"raw/graph-label", "1\n"}, "names graph 2 twice": {"split/own/test", "2\n"},
		"num-node-list.csv.gz:1:": {"raw/num-node-list", "99999999999\n1\n2\n"},
	} {
		if _, err := ogb(false, change[0], change[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
