// Package format reads each file format into a [draft.Draft], of which package data makes a dataset.
//
// To add a format:
//
//  1. Write a file here with one method of [Reader], as graph6.go does. For each graph it calls
//     AddGraph, then Vertex and AddEdge. Vertices.Set takes a vertex's features, and Describe a graph's
//     target, both as text. Package text opens the file, and text.Place gives each fault its line.
//  2. Add its extensions to the table in formats.go, and take them out of unread.go if they are there.
//  3. Test it through data.Read, in a file data/format_NAME_test.go, and give it a fuzz test.
//  4. List it in the comment of data.Open, and in docs/data.md.
//
// A format only reports what its file says. Repeated edges, directions, features, targets and folds are
// decided afterwards, alike for all formats.
package format
