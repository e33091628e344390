package data

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The usual names of columns, the likeliest first.
var (
	graphKeys   = strings.Fields("graph graph_id graph_name graph_index graph_idx gid")
	rowKeys     = slices.Concat(graphKeys, strings.Fields("id name file filename mol_id molecule_id compound_id title"))
	vertexKeys  = strings.Fields("vertex vertex_id node node_id id name")
	sourceKeys  = strings.Fields("source from src source_id from_node_id node1 vertex1 u")
	endKeys     = strings.Fields("target to dst dest destination target_id to_node_id node2 vertex2 v")
	weightKeys  = strings.Fields("weight edge_weight weights")
	smilesKeys  = strings.Fields("smiles canonical_smiles isomeric_smiles smiles_string smi")
	classKeys   = strings.Fields("label class graph_label category")
	targetKeys  = slices.Concat(classKeys, strings.Fields("target y activity"))
	groupKeys   = strings.Fields("group group_id scaffold")
	splitKeys   = strings.Fields("split fold partition subset set")
	categoryKey = strings.Fields("label labels node_label vertex_label type node_type class category kind tag element atom atom_type atomic_num")
)

// plain reduces a column's name to what must match.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.#\ufeff", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// nameIndex finds names in a list, in a time that does not grow with the list.
type nameIndex struct{ exact, reduced map[string]int }

func indexNames(names ...string) nameIndex {
	index := nameIndex{map[string]int{}, map[string]int{}}
	for at, name := range slices.Backward(names) {
		index.exact[name] = at
		index.reduced[plain(name)] = at
	}
	delete(index.exact, "")
	delete(index.reduced, "")
	return index
}

// find returns the position of the first of the wanted names that there is, or −1.
func (index nameIndex) find(wanted ...string) int {
	for _, name := range wanted {
		if at, found := index.exact[name]; found {
			return at
		}
		if at, found := index.reduced[plain(name)]; found {
			return at
		}
	}
	return -1
}

// lists reports whether a column is one of the names, or an entry of one, as x[2] is of x.
func (index nameIndex) lists(column string) bool { return index.find(column, arrayOf(column)) >= 0 }

func arrayOf(column string) string {
	array, _, _ := strings.Cut(column, "[")
	return array
}

// indexOfName and lists are find and lists for a list that is searched once.
func indexOfName(names []string, wanted ...string) int { return indexNames(names...).find(wanted...) }
func lists(names []string, column string) bool         { return indexNames(names...).lists(column) }

// firstAbsent returns the first of the wanted names that is neither a column nor an array of columns.
func firstAbsent(wanted, columns []string) (name string, absent bool) {
	names := slices.Clone(columns)
	for _, column := range columns {
		names = append(names, arrayOf(column))
	}
	index := indexNames(names...)
	for _, name := range wanted {
		if index.find(name) < 0 {
			return name, true
		}
	}
	return "", false
}

func listed(names []string) string {
	if len(names) > 8 {
		return fmt.Sprintf("%s and %d more", listed(names[:6]), len(names)-6)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

var wholeAsReal = regexp.MustCompile(`^(-?\d+)[.,]0$`)

// identifier writes 7.0 as 7. Pandas writes the first for a column of whole numbers that has a gap.
// It also composes accents, which a Mac may store apart from their letters.
func identifier(text string) string {
	if strings.HasSuffix(text, "0") && wholeAsReal.MatchString(text) {
		return text[:len(text)-2]
	}
	return norm.NFC.String(text)
}

// truthOf returns "1" or "0" for the ways in which programs write true and false, and "" for any other text.
func truthOf(text string) string {
	switch text {
	case "1", "true", "True", "TRUE":
		return "1"
	case "0", "false", "False", "FALSE":
		return "0"
	}
	return ""
}

// numbering gives each text a number.
type numbering struct {
	texts   []string
	numbers map[string]int
}

func (n *numbering) of(text string) int {
	number, known := n.numbers[text]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number = len(n.texts)
		n.numbers[text] = number
		n.texts = append(n.texts, text)
	}
	return number
}

// ofAnySpelling is of, except that a truth value takes the number of a known spelling of it.
func (n *numbering) ofAnySpelling(text string) int {
	if _, known := n.numbers[text]; !known && truthOf(text) != "" {
		at := slices.IndexFunc(n.texts, func(other string) bool { return truthOf(other) == truthOf(text) })
		if at >= 0 {
			return at
		}
	}
	return n.of(text)
}
