package draft

import (
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/text"
)

// Properties is a table of text, with a row for each vertex, edge or graph. It holds only the cells
// that were set, so that its memory follows the file's size until checkSize has passed.
type Properties struct {
	Names   []string
	columns [][]rowCell  // of two cells for one row, the later counts
	Places  []text.Place // where each row was first met

	positions map[string]int
}

// Cell is a text, with its place if that is not its row's.
type Cell struct {
	Text string
	At   *text.Place
}

type rowCell struct {
	row int
	Cell
}

// AddRow returns the number of a new row.
func (p *Properties) AddRow(at text.Place) int {
	p.Places = append(p.Places, at)
	return len(p.Places) - 1
}

// Set fills a cell, and adds its column if that is new.
func (p *Properties) Set(row int, name, text string) { p.SetAt(row, name, Cell{Text: text}) }

// SetAt is Set for a cell with a place of its own.
func (p *Properties) SetAt(row int, name string, c Cell) {
	column, known := p.positions[name]
	if !known {
		if p.positions == nil {
			p.positions = map[string]int{}
		}
		column = len(p.Names)
		p.positions[name] = column
		p.Names = append(p.Names, name)
		p.columns = append(p.columns, nil)
	}
	p.columns[column] = append(p.columns[column], rowCell{row, Cell{strings.TrimSpace(c.Text), c.At}})
}

// IsSet reports whether a row has a cell in the named column.
func (p *Properties) IsSet(row int, name string) bool {
	column, known := p.positions[name]
	return known && slices.ContainsFunc(p.columns[column], func(c rowCell) bool { return c.row == row })
}

// Remove takes a column away, if there is one of this name.
func (p *Properties) Remove(name string) {
	at, known := p.positions[name]
	if !known {
		return
	}
	p.Names = slices.Delete(p.Names, at, at+1)
	p.columns = slices.Delete(p.columns, at, at+1)
	delete(p.positions, name)
	for i, name := range p.Names {
		p.positions[name] = i
	}
}

func (p *Properties) checkSize() error {
	if len(p.Names)*len(p.Places) > MaxCells {
		last := p.Places[len(p.Places)-1]
		return last.Fault("%d rows of %d columns are more than the limit of %d values", len(p.Places), len(p.Names), MaxCells)
	}
	return nil
}

// Column returns one column, for some rows.
func (p *Properties) Column(column int, rows []int) text.Column {
	cells := p.columns[column]
	positions := make([]int32, len(p.Places)) // of each row's cell, counted from 1
	for i, c := range cells {
		positions[c.row] = int32(i + 1)
	}
	cellOf := func(i int) Cell {
		if at := positions[rows[i]]; at > 0 {
			return cells[at-1].Cell
		}
		return Cell{}
	}
	texts := make([]string, len(rows))
	for i := range rows {
		texts[i] = cellOf(i).Text
	}
	return text.Column{Name: p.Names[column], Texts: texts, Places: func(i int) text.Place {
		if own := cellOf(i).At; own != nil {
			return *own
		}
		return p.Places[rows[i]]
	}}
}
