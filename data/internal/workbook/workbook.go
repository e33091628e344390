// Package workbook lets package data read spreadsheets without linking the library that parses them.
// Every notebook cell imports package data, and is linked anew on each run.
package workbook

// MaxBytes bounds a workbook: packed, unpacked, and as CSV.
const MaxBytes = 256 << 20

// Sheet is a workbook's sheet.
type Sheet struct {
	Name string
	// CSV has a line for each row, so that a fault's line is the row's number.
	CSV []byte
}

// Read returns the visible sheets of an .xlsx file. It is nil unless package data/xlsx is imported.
var Read func(file []byte) ([]Sheet, error)
