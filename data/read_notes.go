package data

import (
	"fmt"
	"slices"
)

// fileNotes collects what there is to say about files. The same words on many files become one note.
type fileNotes struct {
	texts numbering
	files [][]string // of each text
}

func (n *fileNotes) add(file, text string) {
	at := n.texts.of(text)
	if at == len(n.files) {
		n.files = append(n.files, nil)
	}
	if files := n.files[at]; len(files) == 0 || files[len(files)-1] != file {
		n.files[at] = append(files, file)
	}
}

func (n *fileNotes) list() (notes []string) {
	for at, files := range n.files {
		subject := files[0]
		if len(files) > 1 {
			subject += fmt.Sprintf(" and %d more", len(files)-1)
		}
		notes = append(notes, subject+": "+n.texts.texts[at])
	}
	return notes
}

func (d *draft) tellOfFiles() {
	d.dataset.Remarks = append(d.dataset.Remarks, d.remarks.list()...)
	d.dataset.Notices = append(d.dataset.Notices, d.doubts.list()...)
	if unused := d.edges.unused.texts; len(unused) > 0 {
		d.dataset.remark("these columns of the edges are not used: %s; see ReadOptions.Weight and ReadOptions.EdgeLabel", listed(unused))
	}
}

func (d *draft) tellChanges() {
	remark, notice := d.dataset.remark, d.dataset.notice
	for _, change := range []struct {
		count  int
		tell   func(string, ...any)
		format string
	}{
		{d.loops, remark, "dropped %d self-loops"},
		{d.repeats, remark, "merged %d repeated edges"},
		{d.conflicts, notice, "%d edges are listed again with another weight, and the largest is kept"},
		{d.relabelled, notice, "%d edges are listed again with another label, and the first is kept"},
		{d.zeros, remark, "dropped %d edges of weight 0"},
		{d.negatives, remark, "dropped %d edges of negative weight"},
		{d.unweighted * min(d.weighted, 1), notice, "%d edges have no weight, and count as 1"},
		{d.undirected, remark, "dropped the directions of the edges in %d graphs"},
	} {
		if change.count > 0 {
			change.tell(change.format, change.count)
		}
	}
	if !slices.ContainsFunc(d.dataset.Graphs, func(g *Graph) bool { return g.Size() > 0 }) {
		notice("no graph has an edge")
	}
}
