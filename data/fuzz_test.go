package data_test

import (
	"os"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// sound fails the test if a dataset was read that cannot be used.
func sound(t *testing.T, d *data.Dataset, err error) {
	if err != nil {
		return
	}
	Must(0, d.Check())(t)
	encoding := data.NewEncoding(d.Graphs)
	for _, g := range Must(encoding.Conform(d.Graphs))(t) {
		Must(encoding.Indices(g))(t)
	}
	if folds, err := data.StratifiedFolds(d, 2, 0); err == nil {
		Must(0, folds.All[0].Check(len(d.Graphs)))(t)
	}
}

func sample(f *testing.F, name string) string {
	return string(Must(os.ReadFile("testdata/" + name))(f))
}

func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, false)
		f.Add(seed[:len(seed)/2], true)
	}
	f.Fuzz(func(t *testing.T, text string, directed bool) {
		d, err := folder(data.ReadOptions{Directed: directed, KeepSelfLoops: directed}, name, text)
		sound(t, d, err)
	})
}

func FuzzGraphML(f *testing.F) {
	fuzzFile(f, "g.graphml", yEd, gephi, sample(f, "networkx/0.graphml"), sample(f, "igraph/1.graphml"))
}

func FuzzNodeLink(f *testing.F) {
	fuzzFile(f, "g.json", sample(f, "networkx.jsonl"), sample(f, "geometric.jsonl"), `[{"nodes":[{"id":[0,1]}],"links":[]}]`)
}

func FuzzGraph6(f *testing.F) { fuzzFile(f, "g.g6", sample(f, "networkx.g6"), "&DI?AO?", "~??~", "?") }

func FuzzEdgeList(f *testing.F) {
	fuzzFile(f, "g.txt", sample(f, "networkx.edgelist"), "# from\tto\n1\t2\n", "% c\n1;2;0,5\n", "graph,source,target,label,split\n1,a,b,x,train\n")
}

func FuzzTables(f *testing.F) {
	f.Add(sample(f, "pandas/edges.csv"), sample(f, "pandas/nodes.csv"), sample(f, "pandas/labels.csv"))
	f.Add("from;to\n1;2\n", "id;graph;x\n1;g;0,5\n2;g;1\n3;h;2\n", "id;y;fold;group\ng;1;0;a\nh;2;1;b\n")
	f.Add("graph,u,v\n1,a,b\n", "id,x\na,1\nb,2\n", "id,y\n1,1\n")
	f.Fuzz(func(t *testing.T, edges, vertices, graphs string) {
		d, err := folder(data.ReadOptions{}, "edges.csv", edges, "nodes.csv", vertices, "labels.csv", graphs)
		sound(t, d, err)
	})
}

func FuzzOGB(f *testing.F) {
	for at, table := range ogbTables {
		f.Add(uint8(at), table[1], at%2 == 0)
	}
	f.Fuzz(func(t *testing.T, at uint8, text string, trees bool) {
		d, err := ogb(trees, ogbTables[int(at)%len(ogbTables)][0], text)
		sound(t, d, err)
	})
}
