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
	"maps"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/text"
)

// reading adds to the draft the graphs of a file, or of the folder that the file marks.
type reading func(r *Reader, file string) error

// formats has the reading of each extension, which may also have .gz after it.
var formats = map[string]reading{
	// Tables of edges or of SMILES, edge lists and adjacency matrices are told apart by their content.
	".csv": (*Reader).readText, ".tsv": (*Reader).readText, ".txt": (*Reader).readText,
	".edges": (*Reader).readText, ".edgelist": (*Reader).readText,

	".xlsx":    (*Reader).readWorkbook,
	".npy":     (*Reader).readNumPy,
	".graphml": (*Reader).readGraphML, ".xml": (*Reader).readGraphML,
	".json": (*Reader).readJSON, ".jsonl": (*Reader).readJSON, ".ndjson": (*Reader).readJSON,
	".g6": (*Reader).readGraph6, ".graph6": (*Reader).readGraph6, ".d6": (*Reader).readGraph6,
	".sdf": (*Reader).readSDF, ".mol": (*Reader).readSDF,
	".smi": (*Reader).readSMI,
}

// folderFormats has the reading of each format that is a folder of files.
var folderFormats = map[string]reading{"TU": (*Reader).readTU, "OGB": (*Reader).readOGB}

// folderFormatOf returns the format of the folder that a file marks, or "".
func folderFormatOf(file string) string {
	switch {
	case strings.HasSuffix(file, tuMark):
		return "TU"
	case strings.HasSuffix("/"+file, "/"+ogbMark):
		return "OGB"
	}
	return ""
}

// IsKnown reports whether a file has the extension of a format that is read.
func IsKnown(file string) bool { return formats[text.Extension(file)] != nil }

// KnownExtensions lists those extensions, for a message.
func KnownExtensions() string { return strings.Join(slices.Sorted(maps.Keys(formats)), " ") }
