// Package format reads each file format into a [draft.Draft], of which package data makes a dataset.
//
// To add a format:
//
//  1. Write a file here with one method of [Reader], as graph6.go does. For each graph it calls
//     AddGraph, then Vertex and AddEdge. Vertices.Set takes a vertex's features, and Describe a graph's
//     target, both as text. Package text opens the file, and text.Place gives each fault its line.
//  2. Add its extensions to the table formats, in formats.go, and take them out of unread.go if they are there.
//  3. Test it through data.Read, in a file data/format_NAME_test.go, and give it a fuzz test.
//  4. List it in the comment of data.Open, and in docs/data.md.
//
// A format only reports what its file says. Repeated edges, directions, features, targets and folds are
// decided afterwards, alike for all formats.
package format

import (
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/text"
)

// fileFormat is a way to write graphs.
type fileFormat struct {
	// extensions lists those of the format's files, which may also have .gz after them.
	extensions string
	// A format with a mark is a folder of files, and has a name. The path of one file ends in the mark.
	mark, name string
	// read adds a file's graphs to the draft.
	read func(r *Reader, file string) error
}

// formats lists all that are read.
var formats = []fileFormat{
	// Tables of edges or of SMILES, edge lists and adjacency matrices are told apart by their content.
	{extensions: ".csv .tsv .txt .edges .edgelist", read: (*Reader).readText},
	{extensions: ".xlsx", read: (*Reader).readWorkbook},
	{extensions: ".npy", read: (*Reader).readNumPy},
	{extensions: ".graphml .xml", read: (*Reader).readGraphML},
	{extensions: ".json .jsonl .ndjson", read: (*Reader).readJSON},
	{extensions: ".g6 .graph6 .d6", read: (*Reader).readGraph6},
	{extensions: ".sdf .mol", read: (*Reader).readSDF},
	{extensions: ".smi", read: (*Reader).readSMI},
	{mark: tuMark, name: "TU", read: (*Reader).readTU},
	{mark: "/" + ogbMark, name: "OGB", read: (*Reader).readOGB},
}

// byExtension returns the format of a file, or nil.
func byExtension(file string) *fileFormat {
	wanted := " " + text.Extension(file) + " "
	for i, f := range formats {
		if f.extensions != "" && strings.Contains(" "+f.extensions+" ", wanted) {
			return &formats[i]
		}
	}
	return nil
}

// byMark returns the format of the folder that a file marks, or nil.
func byMark(file string) *fileFormat {
	for i, f := range formats {
		if f.mark != "" && strings.HasSuffix("/"+file, f.mark) {
			return &formats[i]
		}
	}
	return nil
}

// IsKnown reports whether a file has the extension of a format that is read.
func IsKnown(file string) bool { return byExtension(file) != nil }

// KnownExtensions lists those extensions, for a message.
func KnownExtensions() string {
	var all []string
	for _, f := range formats {
		all = append(all, strings.Fields(f.extensions)...)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}
