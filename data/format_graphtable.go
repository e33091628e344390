package data

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A graph's target, group and split come from a table with a row for each graph, or are repeated on each of its edges.

type graphColumn struct {
	graph *draftGraph
	name  string
}

// describeOnEdge takes a graph's value from one of its edges. Firsts holds the values met so far.
func (d *draft) describeOnEdge(firsts map[graphColumn]cell, key graphColumn, at place, text string) {
	if text == "" {
		return
	}
	first, met := firsts[key]
	conflict := d.onEdges[key.name]
	switch {
	case !met:
		own := at
		firsts[key] = cell{text, &own}
		d.about.setAt(key.graph.row, key.name, firsts[key])
	case conflict == nil && !sameValue(text, first.text):
		conflict = at.fault("%q of graph %.40q is %.40q here and %.40q on line %d; if the column describes edges, rename it or name it with ReadOptions.EdgeLabel",
			key.name, key.graph.name, text, first.text, first.at.line)
	}
	d.onEdges[key.name] = conflict
}

func sameValue(a, b string) bool {
	return a == b || spellingKey(identifier(a)) == spellingKey(identifier(b)) || truthOf(a) != "" && truthOf(a) == truthOf(b)
}

// settleColumnsOnEdges refuses a column whose value changes within a graph, unless nothing would use it.
func (d *draft) settleColumnsOnEdges() error {
	o := d.options
	for _, name := range slices.Sorted(maps.Keys(d.onEdges)) {
		otherTarget := o.Target != "" && lists(targetKeys, name) && !lists(o.namedColumns(), name)
		if conflict := d.onEdges[name]; conflict != nil && (o.NoTarget || otherTarget) {
			d.withdraw(name)
		} else if conflict != nil {
			return conflict
		}
	}
	return nil
}

// withdraw takes a column away from the graphs, and says so.
func (d *draft) withdraw(name string) {
	d.about.remove(name)
	if _, onEdges := d.onEdges[name]; onEdges {
		delete(d.onEdges, name)
		d.edges.unused.of(name)
	} else {
		d.dataset.remark("the graphs' own %q is not used, since their table describes them", name)
	}
}

var ofTargets = regexp.MustCompile(`(?i)(labels|classes|targets)\b`)

// giveWayTo withdraws what the files of graphs said, where a table with these columns says it too.
func (d *draft) giveWayTo(table string, columns []string) {
	others := slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return isGroupName(name) || lists(splitKeys, name) })
	hasTarget := indexOfName(columns, targetKeys...) >= 0 || len(others) == 1 && ofTargets.MatchString(table)
	inTable, named, targets := indexNames(columns...), indexNames(d.options.namedColumns()...), indexNames(targetKeys...)
	for _, name := range slices.Clone(d.about.names) {
		if inTable.find(name) >= 0 || hasTarget && targets.find(name) >= 0 && !named.lists(name) {
			d.withdraw(name)
		}
	}
}

// tableRow is a row of a table of graphs.
type tableRow struct {
	at    place
	cells []string
}

// readGraphTable joins a table with a row for each graph: by the graphs' names, or if no column has them, row by row.
func (d *draft) readGraphTable(files fs.FS, name string) error {
	text, err := d.tableText(files, name)
	if err != nil {
		return err
	}
	s := findSheet(name, text, rowKeys)
	if s == nil {
		s = findSheet(name, text, slices.Concat(targetKeys, groupKeys, subjectKeys, d.options.namedColumns()))
	}
	if s == nil {
		s = findSheet(name, text)
	}
	if s == nil {
		return place{file: name}.fault("the table is empty")
	}
	var rows []tableRow
	if err := s.each(func(at place, cells []string) error {
		rows = append(rows, tableRow{at, slices.Clone(cells)})
		return nil
	}); err != nil {
		return err
	}
	var taken []int
	key := s.take(&taken, rowKeys...)
	if key < 0 {
		key = d.columnOfNames(s, rows)
		taken = append(taken, key)
	}
	join := d.joinByName
	if key < 0 {
		join = d.joinInOrder
	}
	rowOf, err := join(s, rows, key)
	if err != nil {
		return err
	}
	var columns []string
	rest := s.rest(taken)
	for _, column := range rest {
		columns = append(columns, s.header[column])
	}
	d.giveWayTo(name, columns)
	for i, g := range d.graphs {
		row := &rows[rowOf[i]]
		for _, column := range rest {
			d.about.setAt(g.row, s.header[column], cell{row.cells[column], &row.at})
		}
	}
	return nil
}

// columnOfNames returns the column in which the most graphs have a row, or −1. Numbers may well be
// targets, so they count only under a name such as "participant_id", or if they name every graph.
func (d *draft) columnOfNames(s *sheet, rows []tableRow) (best int) {
	best, most := -1, 0
	for column, name := range s.header {
		byName, found := rowsByName(rows, column), 0
		for _, g := range d.graphs {
			if _, has := rowOfGraph(g.name, byName); has {
				found++
			}
		}
		isID := strings.HasSuffix(plain(name), "id") || isGroupName(name)
		namesAll := found == len(d.graphs) && !d.options.describesGraphs(name)
		if found > most && len(s.header) > 1 && (isID || namesAll || !isNumber(d.graphs[0].name)) {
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
		id := nameID(name)
		index.exact[id] = append(index.exact[id], row)
		index.folded[strings.ToLower(id)] = append(index.folded[strings.ToLower(id)], row)
	}
	for i, row := range rows {
		name := row.cells[column]
		add(name, i)
		if formats[extension(name)] != nil {
			add(stem(name), i)
		}
	}
	return index
}

// rowOfGraph also finds a subject's row for a file that is named by the rules of BIDS, as sub-01_ses-2_dwi is.
func rowOfGraph(name string, index rowIndex) (rows []int, found bool) {
	for _, id := range []string{nameID(name), bidsSubject(name)} {
		for _, rows := range [][]int{index.exact[id], index.folded[strings.ToLower(id)]} {
			if id != "" && rows != nil {
				return rows, true
			}
		}
	}
	return nil, false
}

func (d *draft) joinByName(s *sheet, rows []tableRow, key int) (rowOf []int, err error) {
	byName, names, used := rowsByName(rows, key), map[string]bool{}, make([]bool, len(rows))
	var missing []string
	for _, g := range d.graphs {
		own, found := rowOfGraph(g.name, byName)
		switch {
		case names[nameID(g.name)]:
			return nil, d.about.places[g.row].fault("two graphs are called %.40q, so %s cannot tell them apart", g.name, s.file)
		case !found:
			missing = append(missing, g.name)
		case len(own) > 1:
			return nil, rows[own[1]].at.fault("graph %.40q has a row already, on line %d", g.name, rows[own[0]].at.line)
		default:
			rowOf = append(rowOf, own[0])
			used[own[0]] = true
		}
		names[nameID(g.name)] = true
	}
	if len(missing) > 0 {
		last := s.place
		if len(rows) > 0 {
			last = rows[len(rows)-1].at
		}
		return nil, last.fault("the table has rows for %d of %d graphs, and none for %.40q in its column %q", len(rowOf), len(d.graphs), missing[0], s.header[key])
	}
	var extra []string
	for i, row := range rows {
		if !used[i] {
			extra = append(extra, row.cells[key])
		}
	}
	d.dataset.remark("the graphs are described by %s", s.file)
	if len(extra) > 0 {
		d.dataset.notice("%s: %d rows name a graph with no edge and no listed vertex, and are left out: %s", s.file, len(extra), listed(extra))
	}
	return rowOf, nil
}

// joinInOrder needs the graphs of one file, since a folder's files have no order of their own.
func (d *draft) joinInOrder(s *sheet, rows []tableRow, _ int) ([]int, error) {
	const noNames = "no column has the graphs' names, such as %.40q: call that column graph. Otherwise the table is joined row by row, "
	if places := d.about.places; places[0].file != places[len(places)-1].file {
		return nil, s.fault(noNames+"but only to the graphs of a single file", d.graphs[0].name)
	}
	if column := columnOfWords(s, rows); column >= 0 && !isNumber(d.graphs[0].name) && len(rows) > 1 && !d.options.describesGraphs(s.header[column]) {
		return nil, s.fault("the column %q names the rows, as in %.40q, but no graph has such a name: the first is %.40q", s.header[column], rows[0].cells[column], d.graphs[0].name)
	}
	if len(rows) != len(d.graphs) {
		return nil, s.fault(noNames+"but it has %d rows under its header, for %d graphs", d.graphs[0].name, len(rows), len(d.graphs))
	}
	d.dataset.remark("no column of %s has the graphs' names, so it describes them row by row", s.file)
	return upTo(len(rows)), nil
}

// columnOfWords returns the first of several columns in which each row has a word of its own, or −1.
func columnOfWords(s *sheet, rows []tableRow) int {
	for column := 0; column < len(s.header) && len(s.header) > 1; column++ {
		hasNumber := slices.ContainsFunc(rows, func(row tableRow) bool { return isEntry(row.cells[column]) })
		if !hasNumber && len(rowsByName(rows, column).exact) >= len(rows) {
			return column
		}
	}
	return -1
}
