package draft

import (
	"fmt"

	"github.com/grwnn/grwnn/data/internal/text"
)

// Remark says how the files were read.
func (d *Draft) Remark(format string, values ...any) {
	d.Remarks = append(d.Remarks, fmt.Sprintf(format, values...))
}

// Notice says what the user must check or mend.
func (d *Draft) Notice(format string, values ...any) {
	d.Notices = append(d.Notices, fmt.Sprintf(format, values...))
}

// RemarkOn is Remark for one file, whose name it puts in front.
func (d *Draft) RemarkOn(file, format string, values ...any) {
	d.fileRemarks.add(file, fmt.Sprintf(format, values...))
}

// NoticeOn is Notice for one file, whose name it puts in front.
func (d *Draft) NoticeOn(file, format string, values ...any) {
	d.fileNotices.add(file, fmt.Sprintf(format, values...))
}

// fileNotes collects what there is to say about files. The same words on many files become one note.
type fileNotes struct {
	texts text.Numbering
	files [][]string // of each text
}

func (n *fileNotes) add(file, text string) {
	at := n.texts.Of(text)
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
		notes = append(notes, subject+": "+n.texts.Texts[at])
	}
	return notes
}

func (d *Draft) tellOfFiles() {
	d.Remarks = append(d.Remarks, d.fileRemarks.list()...)
	d.Notices = append(d.Notices, d.fileNotices.list()...)
	if unused := d.edges.unused.Texts; len(unused) > 0 {
		d.Remark("these columns of the edges are not used: %s; see ReadOptions.Weight and ReadOptions.EdgeLabel", text.Listed(unused))
	}
}

// counts has the numbers that the limits and the notes need. All but the first and last are of edges.
type counts struct {
	unlisted                       int // vertices that files only count
	weighted, unweighted           int
	loops, zeros, negatives        int // dropped
	repeats, conflicts, relabelled int // listed again: at all, with another weight, and with another label
	undirected                     int // graphs whose directions were dropped
}

func (d *Draft) tellChanges() {
	for _, change := range []struct {
		count  int
		tell   func(string, ...any)
		format string
	}{
		{d.count.loops, d.Remark, "dropped %d self-loops"},
		{d.count.repeats, d.Remark, "merged %d repeated edges"},
		{d.count.conflicts, d.Notice, "%d edges are listed again with another weight, and the largest is kept"},
		{d.count.relabelled, d.Notice, "%d edges are listed again with another label, and the first is kept"},
		{d.count.zeros, d.Remark, "dropped %d edges of weight 0"},
		{d.count.negatives, d.Remark, "dropped %d edges of negative weight"},
		{d.count.unweighted * min(d.count.weighted, 1), d.Notice, "%d edges have no weight, and count as 1"},
		{d.count.undirected, d.Remark, "dropped the directions of the edges in %d graphs"},
	} {
		if change.count > 0 {
			change.tell(change.format, change.count)
		}
	}
}
