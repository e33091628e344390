// Package xlsx lets package data read Excel workbooks. Import it for that effect alone, as one does an image format:
//
//	import _ "github.com/grwnn/grwnn/data/xlsx"
//
// It is a package of its own because its library would slow down the build of every notebook cell.
// The command grwnn has it built in.
package xlsx

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/grwnn/grwnn/data/internal/format"
)

func init() { format.ReadWorkbook = read }

func read(file []byte) (sheets []format.Sheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts some of a file's indices
			sheets, err = nil, fmt.Errorf("the workbook is damaged: %v", cause)
		}
	}()
	// With both limits equal, nothing is unpacked to disk. Raw values have all their digits, however a cell shows them.
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: format.MaxWorkbookBytes, UnzipXMLSizeLimit: format.MaxWorkbookBytes}
	book, err := excelize.OpenReader(bytes.NewReader(file), options)
	if err != nil {
		return nil, fmt.Errorf("this is not a whole .xlsx workbook with no password, of at most %d MiB unpacked: %w", format.MaxWorkbookBytes>>20, err)
	}
	defer book.Close()
	if err := checkSheets(book); err != nil {
		return nil, err
	}
	budget := format.MaxWorkbookBytes
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		text, err := sheetAsCSV(book, name, budget)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		budget -= len(text)
		sheets = append(sheets, format.Sheet{Name: name, CSV: text})
	}
	return sheets, nil
}

// checkSheets refuses broken XML, at which excelize would end a sheet's rows with no error.
func checkSheets(book *excelize.File) (err error) {
	book.Pkg.Range(func(name, content any) bool {
		part, _ := name.(string)
		text, _ := content.([]byte)
		if strings.HasPrefix(part, "xl/worksheets/") && strings.HasSuffix(part, ".xml") {
			r := xml.NewDecoder(bytes.NewReader(text))
			r.CharsetReader = book.CharsetReader
			if cause := r.Decode(&struct{}{}); cause != nil {
				err = fmt.Errorf("the workbook's part %s is damaged: %w", part, cause)
			}
		}
		return err == nil
	})
	return err
}

var errTooLarge = fmt.Errorf("as CSV, the workbook would be larger than the limit of %d MiB", format.MaxWorkbookBytes>>20)

// sheetAsCSV writes what Excel would save, less any empty columns on the left, in at most about so many bytes. A cell far to the right or a
// text that many cells share makes that much more than the file holds, so it is measured first.
func sheetAsCSV(book *excelize.File, sheet string, budget int) ([]byte, error) {
	margin, width, height, letters := excelize.MaxColumns, 0, 0, 0
	err := eachRow(book, sheet, func(row int, cells []string) error {
		if first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" }); first >= 0 {
			margin, width, height = min(margin, first), max(width, len(cells)), row
		}
		for _, cell := range cells {
			letters += len(cell)
		}
		if width*height+letters > budget {
			return errTooLarge
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	w, line := csv.NewWriter(&text), make([]string, width)
	err = eachRow(book, sheet, func(row int, cells []string) error {
		if row > height {
			return nil
		}
		clear(line)
		for i, cell := range cells[:min(width, len(cells))] {
			line[i] = oneLine.Replace(cell)
		}
		return w.Write(line[margin:])
	})
	w.Flush()
	return text.Bytes(), err
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// eachRow counts the rows from 1, the empty ones too.
func eachRow(book *excelize.File, sheet string, visit func(row int, cells []string) error) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	for row := 1; err == nil && rows.Next(); row++ {
		var cells []string
		cells, err = rows.Columns(excelize.Options{RawCellValue: true})
		if err == nil {
			err = visit(row, cells)
		}
	}
	return errors.Join(err, rows.Error(), rows.Close())
}
