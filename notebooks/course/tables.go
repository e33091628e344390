package course

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// WriteTables makes a folder with MUTAG's graphs as a user might keep them, in edges.csv, vertices.csv
// and labels.csv, and returns the path of the first. A folder that exists is left as it is.
func WriteTables(dir string, mutag *data.Dataset) (string, error) {
	edges := plots.Table{Header: []string{"graph", "source", "target"}}
	vertices := plots.Table{Header: []string{"graph", "vertex", "element"}}
	labels := plots.Table{Header: []string{"graph", "label"}}
	for i, g := range mutag.Graphs {
		name := fmt.Sprint("compound ", i+1)
		atom := func(v int) string { return fmt.Sprint(Elements[g.Labels[0][v]], v+1) }
		for e := range g.Edges() {
			edges.Add(name, atom(e.From), atom(e.To))
		}
		for v, label := range g.Labels[0] {
			vertices.Add(name, atom(v), Elements[label])
		}
		labels.Add(name, map[string]string{"1": "mutagenic", "-1": "inactive"}[mutag.ClassNames[mutag.Classes[i]]])
	}
	err := os.Mkdir(dir, 0o755)
	for name, table := range map[string]plots.Table{"edges.csv": edges, "vertices.csv": vertices, "labels.csv": labels} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), table.CSV(), 0o644)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return filepath.Join(dir, "edges.csv"), err
}
