package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// ReadOptions say how to take a file. The zero value suits most. A column's name may differ from the
// file's in letter case, spaces and punctuation.
type ReadOptions struct {
	// Directed keeps the direction of edges whose file does not say whether they have one. Otherwise an
	// edge listed one way counts both ways. Undirected drops the directions that a file does declare.
	Directed, Undirected bool
	// KeepSelfLoops keeps self-loops as diagonal entries. Otherwise they are dropped with a notice.
	KeepSelfLoops bool
	// Weight names the edges' column of weights. Empty means "weight", if there is one.
	Weight string
	// SMILES names a table's column of molecules. Empty means "smiles" or a usual synonym, if there is one.
	SMILES string

	// VertexTable and GraphTable are the paths of tables with a row for each vertex and for each graph.
	// Empty means those that lie beside the file, such as vertices.csv and labels.csv beside edges.csv.
	VertexTable, GraphTable string
	// Features names the vertices' columns to use. Nil means all that are not names or a drawing's layout.
	// Categorical and Numeric name those to take as labels and as attributes, whatever they look like.
	Features, Categorical, Numeric []string

	// Target names the graphs' column to predict. In TU and OGB it is a number, counted from 1.
	// Empty means the one called label, class, target or y, or else the only one. Several
	// names with commas give the dataset's Targets.
	Target string
	// NoTarget reads no targets, groups or split.
	NoTarget bool
	// Task is Classification or Regression. Empty decides by the target's values.
	Task Task
	// Positive names the class that ROC-AUC and PR-AUC look for. Empty means the last in sorted order.
	Positive string
	// Group names the column whose values no fold divides, and Split the one that gives each graph's
	// part or fold. Empty means a column with a usual name for that, if there is one. Where no column
	// has the name, the Group "scaffold" means a molecule's Bemis-Murcko scaffold, and "graph" means
	// identical graphs. Group may list several names with commas.
	Group, Split string
}

func (o ReadOptions) check() error {
	if o.Directed && o.Undirected {
		return errors.New("directed and undirected exclude each other")
	}
	if o.Task != "" && o.Task != Classification && o.Task != Regression {
		return fmt.Errorf("the task is %q, but must be classification or regression", o.Task)
	}
	return nil
}

// checkForFixedFormat refuses the options that name a column, for a format that has no names.
func (o ReadOptions) checkForFixedFormat(format string) error {
	if o.groupsTwinsOnly() {
		o.Group = ""
	}
	if o.Weight+o.SMILES+o.VertexTable+o.GraphTable+o.Group != "" || !o.NoTarget && (o.Features != nil || len(o.Categorical)+len(o.Numeric) > 0) {
		return fmt.Errorf("a dataset in the %s format has no named columns or further tables to choose", format)
	}
	return nil
}

// smilesNames returns the names that the column of molecules may have.
func (o ReadOptions) smilesNames() []string {
	if o.SMILES != "" {
		return []string{o.SMILES}
	}
	return smilesKeys
}

// plain reduces a column's name to what must match.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.#\ufeff", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// indexOfName returns the position of the first of the wanted names that there is, or −1.
func indexOfName(names []string, wanted ...string) int {
	for _, w := range wanted {
		if at := slices.Index(names, w); at >= 0 && w != "" {
			return at
		}
		if at := slices.IndexFunc(names, func(name string) bool { return plain(name) == plain(w) }); at >= 0 && plain(w) != "" {
			return at
		}
	}
	return -1
}

// The usual names of columns, the likeliest first.
var (
	graphKeys   = strings.Fields("graph graph_id graph_name graph_index graph_idx gid")
	rowKeys     = slices.Concat(graphKeys, strings.Fields("id name file filename mol_id molecule_id compound_id title"))
	vertexKeys  = strings.Fields("vertex vertex_id node node_id id name")
	sourceKeys  = strings.Fields("source from src source_id from_node_id node1 vertex1 u")
	endKeys     = strings.Fields("target to dst dest destination target_id to_node_id node2 vertex2 v")
	weightKeys  = strings.Fields("weight edge_weight weights")
	smilesKeys  = strings.Fields("smiles canonical_smiles isomeric_smiles smiles_string")
	classKeys   = strings.Fields("label class graph_label category")
	targetKeys  = slices.Concat(classKeys, strings.Fields("target y activity"))
	groupKeys   = strings.Fields("group group_id patient patient_id subject subject_id scaffold")
	splitKeys   = strings.Fields("split fold partition subset set")
	categoryKey = strings.Fields("label labels node_label vertex_label type node_type class category kind tag element atom atom_type atomic_num")
)
