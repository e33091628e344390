package data

import (
	"slices"
	"strings"
)

// properties is a table of text, with a row for each vertex, edge or graph. It holds only the cells
// that were set, so that its memory follows the file's size until checkSize has passed.
type properties struct {
	names   []string
	columns [][]rowCell // of two cells for one row, the later counts
	places  []place     // where each row was first met

	positions map[string]int
}

type cell struct {
	text string
	at   *place // nil means the row's
}

type rowCell struct {
	row int
	cell
}

func (p *properties) addRow(at place) int {
	p.places = append(p.places, at)
	return len(p.places) - 1
}

func (p *properties) set(row int, name, text string) { p.setAt(row, name, cell{text: text}) }

func (p *properties) setAt(row int, name string, c cell) {
	if !p.has(name) {
		if p.positions == nil {
			p.positions = map[string]int{}
		}
		p.positions[name] = len(p.names)
		p.names = append(p.names, name)
		p.columns = append(p.columns, nil)
	}
	column := p.positions[name]
	p.columns[column] = append(p.columns[column], rowCell{row, cell{strings.TrimSpace(c.text), c.at}})
}

func (p *properties) has(name string) bool {
	_, known := p.positions[name]
	return known
}

// remove takes a column away, if there is one of this name.
func (p *properties) remove(name string) {
	at, known := p.positions[name]
	if !known {
		return
	}
	p.names = slices.Delete(p.names, at, at+1)
	p.columns = slices.Delete(p.columns, at, at+1)
	delete(p.positions, name)
	for i, name := range p.names {
		p.positions[name] = i
	}
}

func (p *properties) checkSize() error {
	if len(p.names)*len(p.places) > maxCells {
		last := p.places[len(p.places)-1]
		return last.fault("%d rows of %d columns are more than the limit of %d values", len(p.places), len(p.names), maxCells)
	}
	return nil
}

// series returns one column, for some rows.
func (p *properties) series(column int, rows []int) series {
	cells := p.columns[column]
	positions := make([]int32, len(p.places)) // of each row's cell, counted from 1
	for i, c := range cells {
		positions[c.row] = int32(i + 1)
	}
	cellOf := func(i int) cell {
		if at := positions[rows[i]]; at > 0 {
			return cells[at-1].cell
		}
		return cell{}
	}
	texts := make([]string, len(rows))
	for i := range rows {
		texts[i] = cellOf(i).text
	}
	return series{p.names[column], texts, func(i int) place {
		if own := cellOf(i).at; own != nil {
			return *own
		}
		return p.places[rows[i]]
	}}
}
