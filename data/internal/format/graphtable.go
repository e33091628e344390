package format

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// A graph's target, group and split may come from a table with a row for each graph.

var ofTargets = regexp.MustCompile(`(?i)(labels|classes|targets)\b`)

// giveWayTo withdraws what the files of graphs said, where a table with these columns says it too.
func (r *Reader) giveWayTo(table string, columns []string) {
	others := slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return draft.IsGroupName(name) || text.Lists(draft.SplitKeys, name) })
	hasTarget := text.IndexOfName(columns, draft.TargetKeys...) >= 0 || len(others) == 1 && ofTargets.MatchString(table)
	inTable, named, targets := text.IndexNames(columns...), text.IndexNames(r.Options.NamedColumns()...), text.IndexNames(draft.TargetKeys...)
	for _, name := range slices.Clone(r.About.Names) {
		if inTable.Find(name) >= 0 || hasTarget && targets.Find(name) >= 0 && !named.Lists(name) {
			r.Withdraw(name)
		}
	}
}

// tableRow is a row of a table of graphs.
type tableRow struct {
	at    text.Place
	cells []string
}

// readGraphTable joins a table with a row for each graph: by the graphs' names, or if no column has them, row by row.
func (r *Reader) readGraphTable(files fs.FS, name string) error {
	content, err := r.tableText(files, name)
	if err != nil {
		return err
	}
	s := text.FindTable(name, content, draft.RowKeys)
	if s == nil {
		s = text.FindTable(name, content, slices.Concat(draft.TargetKeys, draft.GroupKeys, draft.SubjectKeys, r.Options.NamedColumns()))
	}
	if s == nil {
		s = text.FindTable(name, content)
	}
	if s == nil {
		return text.Place{File: name}.Fault("the table is empty")
	}
	var rows []tableRow
	if err := s.Each(func(at text.Place, cells []string) error {
		rows = append(rows, tableRow{at, slices.Clone(cells)})
		return nil
	}); err != nil {
		return err
	}
	key := s.Take(draft.RowKeys...)
	if key < 0 {
		key = r.columnOfNames(s, rows)
		s.Taken = append(s.Taken, key)
	}
	join := r.joinByName
	if key < 0 {
		join = r.joinInOrder
	}
	rowOf, err := join(s, rows, key)
	if err != nil {
		return err
	}
	rest := s.Rest()
	r.giveWayTo(name, xslices.Gather(s.Header, rest))
	for i, g := range r.Graphs {
		row := &rows[rowOf[i]]
		for _, column := range rest {
			r.About.SetAt(g.Row, s.Header[column], draft.Cell{Text: row.cells[column], At: &row.at})
		}
	}
	return nil
}

// columnOfNames returns the column in which the most graphs have a row, or −1. Numbers may well be
// targets, so they count only under a name such as "participant_id", or if they name every graph.
func (r *Reader) columnOfNames(s *text.Table, rows []tableRow) (best int) {
	best, most := -1, 0
	for column, name := range s.Header {
		byName, found := rowsByName(rows, column), 0
		for _, g := range r.Graphs {
			if _, has := rowOfGraph(g.Name, byName); has {
				found++
			}
		}
		isID := strings.HasSuffix(text.Plain(name), "id") || draft.IsGroupName(name)
		namesAll := found == len(r.Graphs) && !r.Options.DescribesGraphs(name)
		if found > most && len(s.Header) > 1 && (isID || namesAll || !text.IsNumber(r.Graphs[0].Name)) {
			best, most = column, found
		}
	}
	return best
}

// rowIndex lists the rows that have each name, and each name in lower case.
type rowIndex struct{ exact, folded map[string][]int }

// rowsByName indexes a column. A file's name stands for its stem too.
func rowsByName(rows []tableRow, column int) rowIndex {
	index := rowIndex{map[string][]int{}, map[string][]int{}}
	add := func(name string, row int) {
		id := text.NameID(name)
		index.exact[id] = append(index.exact[id], row)
		index.folded[strings.ToLower(id)] = append(index.folded[strings.ToLower(id)], row)
	}
	for i, row := range rows {
		name := row.cells[column]
		add(name, i)
		if IsKnown(name) {
			add(text.Stem(name), i)
		}
	}
	return index
}

// rowOfGraph also finds a subject's row for a file that is named by the rules of BIDS, as sub-01_ses-2_dwi is.
func rowOfGraph(name string, index rowIndex) (rows []int, found bool) {
	for _, id := range []string{text.NameID(name), draft.BIDSSubject(name)} {
		for _, rows := range [][]int{index.exact[id], index.folded[strings.ToLower(id)]} {
			if id != "" && rows != nil {
				return rows, true
			}
		}
	}
	return nil, false
}

func (r *Reader) joinByName(s *text.Table, rows []tableRow, key int) (rowOf []int, err error) {
	byName, names, used := rowsByName(rows, key), map[string]bool{}, make([]bool, len(rows))
	var missing []string
	for _, g := range r.Graphs {
		own, found := rowOfGraph(g.Name, byName)
		switch {
		case names[text.NameID(g.Name)]:
			return nil, r.About.Places[g.Row].Fault("two graphs are called %.40q, so %s cannot tell them apart", g.Name, s.File)
		case !found:
			missing = append(missing, g.Name)
		case len(own) > 1:
			return nil, rows[own[1]].at.Fault("graph %.40q has a row already, on line %d", g.Name, rows[own[0]].at.Line)
		default:
			rowOf = append(rowOf, own[0])
			used[own[0]] = true
		}
		names[text.NameID(g.Name)] = true
	}
	if len(missing) > 0 {
		last := s.Place
		if len(rows) > 0 {
			last = rows[len(rows)-1].at
		}
		return nil, last.Fault("the table has rows for %d of %d graphs, and none for %.40q in its column %q", len(rowOf), len(r.Graphs), missing[0], s.Header[key])
	}
	var extra []string
	for i, row := range rows {
		if !used[i] {
			extra = append(extra, row.cells[key])
		}
	}
	r.Remark("the graphs are described by %s", s.File)
	if len(extra) > 0 {
		r.Notice("%s: %d rows name a graph with no edge and no listed vertex, and are left out: %s", s.File, len(extra), text.Listed(extra))
	}
	return rowOf, nil
}

// joinInOrder needs the graphs of one file, since a folder's files have no order of their own.
func (r *Reader) joinInOrder(s *text.Table, rows []tableRow, _ int) ([]int, error) {
	const noNames = "no column has the graphs' names, such as %.40q: call that column graph. Otherwise the table is joined row by row, "
	if places := r.About.Places; places[0].File != places[len(places)-1].File {
		return nil, s.Fault(noNames+"but only to the graphs of a single file", r.Graphs[0].Name)
	}
	if column := columnOfWords(s, rows); column >= 0 && !text.IsNumber(r.Graphs[0].Name) && len(rows) > 1 && !r.Options.DescribesGraphs(s.Header[column]) {
		return nil, s.Fault("the column %q names the rows, as in %.40q, but no graph has such a name: the first is %.40q", s.Header[column], rows[0].cells[column], r.Graphs[0].Name)
	}
	if len(rows) != len(r.Graphs) {
		return nil, s.Fault(noNames+"but it has %d rows under its header, for %d graphs", r.Graphs[0].Name, len(rows), len(r.Graphs))
	}
	r.Remark("no column of %s has the graphs' names, so it describes them row by row", s.File)
	return draft.UpTo(len(rows)), nil
}

// columnOfWords returns the first of several columns in which each row has a word of its own, or −1.
func columnOfWords(s *text.Table, rows []tableRow) int {
	for column := 0; column < len(s.Header) && len(s.Header) > 1; column++ {
		hasNumber := slices.ContainsFunc(rows, func(row tableRow) bool { return isEntry(row.cells[column]) })
		if !hasNumber && len(rowsByName(rows, column).exact) >= len(rows) {
			return column
		}
	}
	return -1
}
