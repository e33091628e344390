package format

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// MaxWorkbookBytes bounds a workbook: packed, unpacked, and as CSV.
const MaxWorkbookBytes = 256 << 20

// Sheet is a workbook's sheet.
type Sheet struct {
	Name string
	// CSV has a line for each row, so that a fault's line is the row's number.
	CSV []byte
}

// ReadWorkbook returns the visible sheets of an .xlsx file. It is nil unless package data/xlsx is imported:
// every notebook cell imports this package and is linked anew, which that library would slow down.
var ReadWorkbook func(file []byte) ([]Sheet, error)

var errNoWorkbooks = errors.New(`to read .xlsx files, a Go program or a notebook adds the line: import _ "github.com/grwnn/grwnn/data/xlsx"`)

// openWorkbook returns the visible sheets that hold anything, of which there is at least one.
func openWorkbook(files fs.FS, name string) ([]Sheet, error) {
	if ReadWorkbook == nil {
		return nil, text.Place{File: name}.Located(errNoWorkbooks)
	}
	packed, err := text.ReadBytes(files, name, MaxWorkbookBytes)
	if err != nil {
		return nil, err
	}
	sheets, err := ReadWorkbook(packed)
	sheets = slices.DeleteFunc(sheets, func(s Sheet) bool { return len(bytes.TrimSpace(s.CSV)) == 0 })
	if err == nil && len(sheets) == 0 {
		err = errors.New("every sheet is empty")
	}
	return sheets, text.Place{File: name}.Located(err)
}

// readWorkbook reads one sheet as if it were a CSV file. Sheets with names such as "vertices" and
// "labels" go with it, as the files of those names would.
func (r *Reader) readWorkbook(name string) error {
	sheets, err := openWorkbook(r.files, name)
	if err != nil {
		return err
	}
	hasGraphs := func(s Sheet) bool {
		hasEdges := text.FindTable(name, s.CSV, draft.SourceKeys, draft.EndKeys) != nil
		return hasEdges || r.findMolecules(name, s.CSV, false) != nil || findMatrix(text.NewLoose(name, s.CSV)) != nil
	}
	main := max(0, slices.IndexFunc(sheets, hasGraphs))
	vertexTable, mainName := r.vertexTableOf(name), name
	var unused []string
	for at, s := range sheets {
		own := fmt.Sprintf("%s[%s]", name, s.Name)
		switch {
		case len(sheets) == 1:
		case at == main:
			mainName = own
		case text.Lists(strings.Split(vertexWords, "|"), s.Name) && r.Options.VertexTable == "":
			vertexTable, r.sheets[own] = own, s.CSV
		case text.Lists(strings.Split(graphWords, "|"), s.Name) && r.Options.GraphTable == "" && r.graphSheet == "":
			r.graphSheet, r.sheets[own] = own, s.CSV
		default:
			unused = append(unused, s.Name)
		}
	}
	if len(unused) > 0 {
		r.RemarkOn(name, "the graphs are from the sheet %q, and these are not used: %s", sheets[main].Name, text.Listed(unused))
	}
	return r.readGraphsOf(mainName, sheets[main].CSV, vertexTable)
}

// tableText returns a table of vertices or graphs as text: a sheet that came with the graphs, the first
// sheet of a workbook, or a file.
func (r *Reader) tableText(files fs.FS, name string) ([]byte, error) {
	r.usedTables[name] = true
	if text, isSheet := r.sheets[name]; isSheet {
		return text, nil
	}
	if text.Extension(name) != ".xlsx" {
		return text.ReadAll(files, name)
	}
	sheets, err := openWorkbook(files, name)
	if err != nil {
		return nil, err
	}
	if len(sheets) > 1 {
		r.NoticeOn(name, "only the first of %d sheets is read, %q", len(sheets), sheets[0].Name)
	}
	return sheets[0].CSV, nil
}
