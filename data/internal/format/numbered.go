package format

import (
	"cmp"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data/internal/text"
)

// numberedFolder is what the readers of TU and OGB share. Each of their tables is a file.
type numberedFolder struct {
	*Reader
	prefix, suffix string // of the files' names
	orders         []int  // each graph's number of vertices
}

func (r *numberedFolder) file(table string) string { return r.prefix + table + r.suffix }

func (r *numberedFolder) has(table string) bool {
	_, err := fs.Stat(r.files, r.file(table))
	return err == nil
}

// setNumberedTargets takes the targets from rows that have no header.
func (r *Reader) setNumberedTargets(file string, rows [][]string) error {
	o := r.Options
	if len(rows[0]) > 1 && o.Target == "" {
		r.Remark("%s has %d columns, and the first is the target", file, len(rows[0]))
	}
	for number := range strings.SplitSeq(cmp.Or(o.Target, "1"), ",") {
		column, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || column < 1 || column > len(rows[0]) {
			return text.Place{File: file}.Fault("the target is %q, but must be a column's number, from 1 to %d", number, len(rows[0]))
		}
		s := text.Column{Name: fmt.Sprint("column ", column), Texts: make([]string, len(rows))}
		s.Places = func(row int) text.Place { return text.Place{File: file, Line: row + 1} }
		for i, row := range rows {
			if n, err := text.ParseInt([]byte(row[column-1])); err == nil {
				s.Texts[i] = strconv.Itoa(n)
			} else if !text.IsMissing(row[column-1]) {
				s.Texts[i] = row[column-1]
			}
		}
		r.Numbered.Targets = append(r.Numbered.Targets, s)
	}
	return nil
}
