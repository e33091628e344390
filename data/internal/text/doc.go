// Package text is what all file formats share: it opens files, cuts them into lines and cells, and
// reads names and numbers as people and spreadsheets write them. It knows nothing of graphs.
//
// There are three ways to read lines of values. A [Table] has a header, [Loose] text may have none and
// no declared separator, and [ReadNumbers] streams the large files that hold only numbers. Every fault
// is a [ParseError] with its file and line.
package text
