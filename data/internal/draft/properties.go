package draft

import (
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Properties is a table of text, with a row for each vertex, edge or graph. It holds only the cells
// that were set, so that its memory follows the file's size until checkSize has passed.
type Properties struct {
	Names   []string
	Places  []text.Place         // where each row was first met
	columns map[string][]rowCell // of two cells for one row, the later counts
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
	if p.columns == nil {
		p.columns = map[string][]rowCell{}
	}
	cells := p.columns[name]
	if cells == nil {
		p.Names = append(p.Names, name)
	}
	p.columns[name] = append(cells, rowCell{row, Cell{strings.TrimSpace(c.Text), c.At}})
}

// IsSet reports whether a row has a cell in the named column.
func (p *Properties) IsSet(row int, name string) bool {
	return slices.ContainsFunc(p.columns[name], func(c rowCell) bool { return c.row == row })
}

// Remove takes a column away, if there is one of this name.
func (p *Properties) Remove(name string) {
	p.Names = slices.DeleteFunc(p.Names, func(other string) bool { return other == name })
	delete(p.columns, name)
}

func (p *Properties) checkSize() error {
	if len(p.Names)*len(p.Places) > MaxCells {
		last := p.Places[len(p.Places)-1]
		return last.Fault("%d rows of %d columns are more than the limit of %d values", len(p.Places), len(p.Names), MaxCells)
	}
	return nil
}

// Column returns one column, for some rows.
func (p *Properties) Column(name string, rows []int) text.Column {
	cells := p.columns[name]
	positions := make([]int32, len(p.Places)) // of each row's cell, counted from 1
	for i, c := range cells {
		positions[c.row] = int32(i + 1)
	}
	cellOf := func(row int) Cell {
		if at := positions[row]; at > 0 {
			return cells[at-1].Cell
		}
		return Cell{}
	}
	texts := xslices.Map(rows, func(row int) string { return cellOf(row).Text })
	return text.Column{Name: name, Texts: texts, Places: func(i int) text.Place {
		if own := cellOf(rows[i]).At; own != nil {
			return *own
		}
		return p.Places[rows[i]]
	}}
}
