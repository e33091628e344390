package data

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// formats holds the reader for each extension. It adds a file's graphs to the draft.
var formats = map[string]func(*draft, fs.FS, string) error{
	".csv": (*draft).readText, ".tsv": (*draft).readText, ".txt": (*draft).readText,
	".edges": (*draft).readText, ".edgelist": (*draft).readText,
	".xlsx":    (*draft).readWorkbook,
	".npy":     (*draft).readNumPy,
	".graphml": (*draft).readGraphML, ".xml": (*draft).readGraphML,
	".json": (*draft).readJSON, ".jsonl": (*draft).readJSON, ".ndjson": (*draft).readJSON,
	".g6": (*draft).readGraph6, ".graph6": (*draft).readGraph6, ".d6": (*draft).readGraph6,
	".sdf": (*draft).readSDF, ".mol": (*draft).readSDF, ".smi": (*draft).readSMI,
}

func knownExtensions() string { return strings.Join(slices.Sorted(maps.Keys(formats)), " ") }

// The last words of the names of tables that go with others.
const vertexWords, graphWords = "vertices|nodes|vertex|node", "graph_labels|labels|graphs|classes|targets|participants"

var (
	companionName = regexp.MustCompile(`(?i)^(.*[^a-z])?(` + vertexWords + "|" + graphWords + `)$`)
	edgesName     = regexp.MustCompile(`(?i)(edges?|edge_?list)$`)
	// proseName matches what describes a dataset, and the file with which Excel locks an open workbook.
	proseName = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|changelog|citation|(participants|dataset_description)\.json$|~\$)`)
)

func isTable(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx"}, extension(name))
}

// graphFiles returns those of the names that hold graphs.
func graphFiles(names []string, options ReadOptions) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		named := slices.Contains([]string{stem(options.VertexTable), stem(options.GraphTable)}, stem(name))
		return formats[extension(name)] == nil || proseName.MatchString(path.Base(name)) || isTable(name) && (named || companionName.MatchString(stem(name)))
	})
}

// companion returns the table among the names whose stem is the prefix and one of the words.
func companion(names []string, prefix, words string) string {
	stems := make([]string, len(names))
	for i, name := range names {
		stems[i] = stem(name)
	}
	index := indexNames(stems...)
	for word := range strings.SplitSeq(words, "|") {
		if at := index.find(prefix + word); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// readFiles reads files of graphs as one dataset. Their tables of vertices and graphs are those of
// the options, or lie among the others.
func readFiles(ctx context.Context, files fs.FS, title string, names, others []string, options ReadOptions) (*Dataset, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	d := newDraft(ctx, title, options)
	d.firstFile = place{file: names[0]}
	d.tables = slices.DeleteFunc(slices.Clone(others), func(name string) bool {
		return !isTable(name) || !companionName.MatchString(stem(name)) || slices.Contains(names, name)
	})
	for _, name := range names {
		first := len(d.graphs)
		if err := formats[extension(name)](d, files, name); err != nil {
			return nil, err
		}
		if len(d.graphs) == first {
			return nil, place{file: name}.fault("there are no graphs")
		}
		d.nameGraphs(first, name, len(names) > 1)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if err := d.parseMolecules(); err != nil {
		return nil, err
	}
	if options.VertexTable != "" && !d.readVertices {
		return nil, place{file: options.VertexTable}.fault("a table of vertices goes with a table or a list of edges")
	}

	if err := d.describeGraphs(files, names); err != nil {
		return nil, err
	}
	if _, alone := files.(hostFiles); !alone {
		d.tellSkippedFiles(names, others)
	}
	return d.build()
}

// describeGraphs reads the table of graphs. With none, the graphs' folders may be their classes.
func (d *draft) describeGraphs(files fs.FS, names []string) error {
	table := cmp.Or(d.graphSheet, companion(d.tables, edgesName.ReplaceAllString(stem(names[0]), ""), graphWords))
	if _, alone := files.(hostFiles); table == "" && !alone {
		table = companion(d.tables, "", graphWords)
	}
	if d.options.GraphTable != "" {
		files, table = hostFiles{}, d.options.GraphTable
	}
	if table != "" && !d.options.NoTarget {
		return d.readGraphTable(files, table)
	}
	d.usedTables[table] = true
	if len(d.about.names) == 0 && path.Dir(names[0]) != path.Dir(names[len(names)-1]) {
		for row, at := range d.about.places {
			d.about.set(row, "folder", path.Base(path.Dir(at.file)))
		}
	}
	return nil
}

// tellSkippedFiles names the tables of a folder that went with no file, and its files in formats that are not read.
func (d *draft) tellSkippedFiles(read, all []string) {
	o := d.options
	tables := slices.DeleteFunc(d.tables, func(name string) bool {
		return d.usedTables[name] || stem(name) == stem(o.VertexTable) || stem(name) == stem(o.GraphTable)
	})
	if len(tables) > 0 {
		d.dataset.notice("these tables are not used: %s; see ReadOptions.VertexTable and ReadOptions.GraphTable", listed(tables))
	}
	if deeper := graphFiles(all, o)[len(read):]; len(deeper) > 0 {
		d.dataset.notice("these files lie deeper than the graphs, and are not read: %s", listed(deeper))
	}
	for _, name := range all {
		if format, known := unread[extension(name)]; known {
			d.doubt(name, "%v", format)
		}
	}
}
