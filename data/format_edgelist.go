package data

import (
	"regexp"
	"strings"
)

func isComment(text string) bool { return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "%") }

// pythonWeight finds the weight in the dictionary that networkx writes after an edge.
var pythonWeight = regexp.MustCompile(`'weight': (?:np\.\w+\()?([^,)}]+)`)

// readEdgeList reads one graph from lines of two vertices and an optional weight. A header, which
// may be nil, stands in a comment.
func (t *edgeTable) readEdgeList(name string, text []byte, header *sheet) error {
	at, width, third := place{file: name}, 0, header == nil || len(header.header) < 3 || lists(t.weightKeys(), header.header[2])
	for line := range strings.Lines(string(text)) {
		at.line++
		line, dictionary, hasDictionary := strings.Cut(strings.TrimSpace(line), " {")
		fields := edgeFields(line)
		if isComment(line) || len(fields) == 0 {
			continue
		}
		if width == 0 && len(fields) >= 2 && lists(sourceKeys, fields[0]) && lists(endKeys, fields[1]) && len(fields[0]) > 1 {
			third = len(fields) < 3 || lists(t.weightKeys(), fields[2])
			continue
		}
		spreadsheet := extension(name) == ".csv" || extension(name) == ".tsv"
		if len(fields) > 3 || len(fields) < 2 || len(fields) == 3 && spreadsheet && header == nil {
			return at.fault("%d values, and no header above names the columns source and target (with graph and weight, if any), or smiles", len(fields))
		}
		if width != 0 && len(fields) != width {
			return at.fault("%d values, but earlier lines have %d", len(fields), width)
		}
		weight := ""
		if found := pythonWeight.FindStringSubmatch(dictionary); hasDictionary && found != nil {
			weight = found[1]
		} else if len(fields) == 3 && third {
			if weight = fields[2]; width == 0 {
				t.dataset.notice("%s: the third column is taken for the weight", name)
			}
		}
		if width == 0 && spreadsheet && header == nil {
			t.dataset.notice("%s has no columns called source and target, so its first line is taken for an edge", name)
		}
		if _, err := t.add(at, "", fields[0], fields[1], weight, unstated); err != nil {
			return err
		}
		width = len(fields)
	}
	return nil
}

// edgeFields splits a line at its semicolons, or else its tabs, or else its spaces, or else its commas.
func edgeFields(line string) (fields []string) {
	switch fields = strings.Fields(line); {
	case strings.Contains(line, ";"):
		fields = strings.Split(line, ";")
	case strings.Contains(line, "\t"):
		fields = strings.FieldsFunc(line, func(r rune) bool { return r == '\t' })
	case len(fields) == 1 || len(fields) > 1 && strings.Contains(fields[0], ","):
		fields = strings.Split(line, ",")
	}
	for i := range fields {
		fields[i] = strings.Trim(strings.TrimSpace(fields[i]), `"`)
	}
	return trimmed(fields)
}
