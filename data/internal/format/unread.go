package format

import (
	"fmt"
	"regexp"

	"github.com/grwnn/grwnn/data/internal/text"
)

// unreadFormat is the error for a format that people have, and that no reader takes.
type unreadFormat struct{ name, remedy string }

func (f unreadFormat) Error() string {
	return fmt.Sprintf("this is %s, which is not read: %s", f.name, f.remedy)
}

func byNetworkx(reader string) string {
	return "convert it in Python with networkx.write_graphml(networkx." + reader + "(FILE), 'graph.graphml')"
}

const (
	byNumPy   = "write each adjacency matrix to a file with numpy.save('graph.npy', matrix)"
	byUnpack  = "unpack it and name the folder, or pack it as .zip"
	bySaving  = "save it as .xlsx or .csv"
	byRDKit   = "convert it to .sdf with Open Babel or RDKit"
	byPython  = "load it in Python and write GraphML, or JSON with edge_index or edges"
	byPairing = "write each graph as a line of JSON, such as {\"edges\": [[0, 1], [1, 2]], \"y\": 1}"
)

// unread names those formats by their extension.
var unread = map[string]unreadFormat{
	".gml":     {"GML", "convert it in Python with igraph.read(FILE).write_graphml('graph.graphml')"},
	".gexf":    {"GEXF", byNetworkx("read_gexf")},
	".net":     {"Pajek's format", byNetworkx("read_pajek")},
	".s6":      {"sparse6", byNetworkx("read_sparse6")},
	".adjlist": {"an adjacency list", byNetworkx("read_adjlist")},
	".dot":     {"Graphviz's DOT", byNetworkx("nx_pydot.read_dot")},
	".gv":      {"Graphviz's DOT", byNetworkx("nx_pydot.read_dot")},
	".gxl":     {"GXL", "convert it to DOT with Graphviz's gxl2gv, and that to GraphML with networkx; or take the dataset from TUDataset"},
	".mtx":     {"Matrix Market", "load it with scipy.io.mmread(FILE).toarray(), and " + byNumPy},
	".mat":     {"a MATLAB file", "write each adjacency matrix to a file with writematrix(full(A), 'graph.csv')"},
	".sif":     {"Cytoscape's SIF", "export the network from Cytoscape as GraphML"},
	".npz":     {"a NumPy archive", byNumPy},
	".h5":      {"HDF5", byNumPy},
	".pt":      {"a PyTorch file", byPython},
	".pkl":     {"a Python pickle", byPython},
	".pickle":  {"a Python pickle", byPython},
	".gpickle": {"a Python pickle", byPython},
	".parquet": {"Parquet", "convert it in Python with pandas.read_parquet(FILE).to_json('graphs.jsonl', orient='records', lines=True), or to_csv"},
	".rds":     {"an R object", "write it in R with igraph::write_graph(g, 'graph.graphml', 'graphml'), or write.csv"},
	".rdata":   {"an R workspace", "write it in R with igraph::write_graph(g, 'graph.graphml', 'graphml'), or write.csv"},
	".xls":     {"an Excel workbook of before 2007", bySaving},
	".ods":     {"an OpenDocument spreadsheet", bySaving},
	".mol2":    {"Tripos MOL2", byRDKit},
	".pdb":     {"a PDB file", byRDKit},
	".tar":     {"a tar archive", byUnpack},
	".tgz":     {"a tar archive", byUnpack},
	".7z":      {"a 7-Zip archive", byUnpack},
	".rar":     {"a RAR archive", byUnpack},
	".bz2":     {"a bzip2 file", "unpack it, or pack it with gzip"},
	".xz":      {"an xz file", "unpack it, or pack it with gzip"},
}

// unreadTexts are the beginnings of those formats that hide behind .txt.
var unreadTexts = []struct {
	start  *regexp.Regexp
	format unreadFormat
}{
	{regexp.MustCompile(`^%%MatrixMarket`), unread[".mtx"]},
	{regexp.MustCompile(`^(?i)\*(vertices|network)\s`), unread[".net"]},
	{regexp.MustCompile(`^(Creator .*\n)?(Version .*\n)?graph\s*\[`), unread[".gml"]},
	// The number of graphs; then for each, its vertices and class; then for each vertex, its label, degree and neighbours.
	{regexp.MustCompile(`^\d+ *\n\d+ -?\d+ *\n-?\d+ (0 *\n|\d+ \d+)`), unreadFormat{"the text format of DGCNN and GIN", "take the dataset by name or from TUDataset, or " + byPairing}},
	{regexp.MustCompile(`^t # \d+.*\nv `), unreadFormat{"the text format of gSpan", byPairing}},
}

// checkNotUnread returns an error if a text is in a format that is known and not read.
func checkNotUnread(name string, content []byte) error {
	beginning := content[:min(len(content), 1000)]
	for _, known := range unreadTexts {
		if known.start.Match(beginning) {
			return text.Place{File: name}.Located(known.format)
		}
	}
	return nil
}

// checkExtension returns an error if a file's extension is that of a format that is not read.
func checkExtension(name string) error {
	if refusal, known := unread[text.Extension(name)]; known {
		return text.Place{File: name}.Located(refusal)
	}
	return nil
}
