package format

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// The last words of the names of tables that go with others.
const vertexWords, graphWords = "vertices|nodes|vertex|node", "graph_labels|labels|graphs|classes|targets|participants"

var (
	companionName = regexp.MustCompile(`(?i)^(.*[^a-z])?(` + vertexWords + "|" + graphWords + `)$`)
	edgesName     = regexp.MustCompile(`(?i)(edges?|edge_?list)$`)
	// proseName matches what describes a dataset, and the file with which Excel locks an open workbook.
	proseName = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|changelog|citation|(participants|dataset_description)\.json$|~\$)`)
)

func isTable(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx"}, text.Extension(name))
}

// graphFiles returns those of the names that hold graphs.
func graphFiles(names []string, options draft.Options) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		named := slices.Contains([]string{text.Stem(options.VertexTable), text.Stem(options.GraphTable)}, text.Stem(name))
		return !IsKnown(name) || proseName.MatchString(path.Base(name)) || isTable(name) && (named || companionName.MatchString(text.Stem(name)))
	})
}

// companion returns the table among the names whose stem is the prefix and one of the words.
func companion(names []string, prefix, words string) string {
	index := text.IndexNames(xslices.Map(names, text.Stem)...)
	for word := range strings.SplitSeq(words, "|") {
		if at := index.Find(prefix + word); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// joinGraphTable reads the table of graphs. With none, the graphs' folders may be their classes.
func (r *Reader) joinGraphTable() error {
	files, names := r.files, r.names
	table := cmp.Or(r.graphSheet, companion(r.tables, edgesName.ReplaceAllString(text.Stem(names[0]), ""), graphWords))
	if table == "" && r.readsFolder() {
		table = companion(r.tables, "", graphWords)
	}
	if r.Options.GraphTable != "" {
		files, table = hostFiles{}, r.Options.GraphTable
	}
	if table != "" && !r.Options.NoTarget {
		return r.readGraphTable(files, table)
	}
	r.usedTables[table] = true
	if len(r.About.Names) == 0 && path.Dir(names[0]) != path.Dir(names[len(names)-1]) {
		for row, at := range r.About.Places {
			r.About.Set(row, "folder", path.Base(path.Dir(at.File)))
		}
	}
	return nil
}

// tellSkippedFiles names the tables of a folder that went with no file, and its files in formats that are not read.
func (r *Reader) tellSkippedFiles() {
	o := r.Options
	tables := slices.DeleteFunc(r.tables, func(name string) bool {
		return r.usedTables[name] || text.Stem(name) == text.Stem(o.VertexTable) || text.Stem(name) == text.Stem(o.GraphTable)
	})
	if len(tables) > 0 {
		r.Notice("these tables are not used: %s; see ReadOptions.VertexTable and ReadOptions.GraphTable", text.Listed(tables))
	}
	if deeper := graphFiles(r.others, o)[len(r.names):]; len(deeper) > 0 {
		r.Notice("these files lie deeper than the graphs, and are not read: %s", text.Listed(deeper))
	}
	for _, name := range r.others {
		if refusal, known := unread[text.Extension(name)]; known {
			r.NoticeOn(name, "%v", refusal)
		}
	}
}
