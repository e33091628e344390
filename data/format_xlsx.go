package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/workbook"
)

var errNoWorkbooks = errors.New(`to read .xlsx files, a Go program or a notebook adds the line: import _ "github.com/grwnn/grwnn/data/xlsx"`)

// openWorkbook returns the visible sheets that hold anything, of which there is at least one.
func openWorkbook(files fs.FS, name string) ([]workbook.Sheet, error) {
	if workbook.Read == nil {
		return nil, &ParseError{File: name, Err: errNoWorkbooks}
	}
	file, err := openBytes(files, name, workbook.MaxBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var sheets []workbook.Sheet
	packed, err := io.ReadAll(file)
	if err == nil {
		sheets, err = workbook.Read(packed)
	}
	sheets = slices.DeleteFunc(sheets, func(s workbook.Sheet) bool { return len(bytes.TrimSpace(s.CSV)) == 0 })
	if err == nil && len(sheets) == 0 {
		err = errors.New("every sheet is empty")
	}
	return sheets, place{file: name}.located(err)
}

// readWorkbook reads one sheet as if it were a CSV file. Sheets with names such as "vertices" and
// "labels" go with it, as the files of those names would.
func (d *draft) readWorkbook(files fs.FS, name string) error {
	sheets, err := openWorkbook(files, name)
	if err != nil {
		return err
	}
	hasGraphs := func(s workbook.Sheet) bool {
		hasEdges := findSheet(name, s.CSV, sourceKeys, endKeys) != nil
		return hasEdges || d.findMolecules(name, s.CSV, false) != nil || findMatrix(newLooseText(name, s.CSV)) != nil
	}
	main := max(0, slices.IndexFunc(sheets, hasGraphs))
	vertexTable, mainName := d.vertexTableOf(name), name
	var unused []string
	for at, s := range sheets {
		own := fmt.Sprintf("%s[%s]", name, s.Name)
		switch {
		case len(sheets) == 1:
		case at == main:
			mainName = own
		case lists(strings.Split(vertexWords, "|"), s.Name) && d.options.VertexTable == "":
			vertexTable, d.sheets[own] = own, s.CSV
		case lists(strings.Split(graphWords, "|"), s.Name) && d.options.GraphTable == "" && d.graphSheet == "":
			d.graphSheet, d.sheets[own] = own, s.CSV
		default:
			unused = append(unused, s.Name)
		}
	}
	if len(unused) > 0 {
		d.remark(name, "the graphs are from the sheet %q, and these are not used: %s", sheets[main].Name, listed(unused))
	}
	return d.readGraphsOf(files, mainName, sheets[main].CSV, vertexTable)
}

// tableText returns a table of vertices or graphs as text: a sheet that came with the graphs, the first
// sheet of a workbook, or a file.
func (d *draft) tableText(files fs.FS, name string) ([]byte, error) {
	d.usedTables[name] = true
	if text, isSheet := d.sheets[name]; isSheet {
		return text, nil
	}
	if extension(name) != ".xlsx" {
		return readText(files, name)
	}
	sheets, err := openWorkbook(files, name)
	if err != nil {
		return nil, err
	}
	if len(sheets) > 1 {
		d.doubt(name, "only the first of %d sheets is read, %q", len(sheets), sheets[0].Name)
	}
	return sheets[0].CSV, nil
}
