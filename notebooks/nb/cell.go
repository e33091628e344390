package nb

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
)

// A cell is the source of a notebook cell's program, which is read to explain its faults.
//
// GoNB writes a cell, with the declarations of all earlier cells, to one file. Where standard error
// names a line of that file, GoNB puts the cell and the line that the reader knows it by.
type cell struct {
	text  []byte
	file  *ast.File
	lines *token.File
}

// thisCell returns the source of this process, or an error if the process is not a cell.
func thisCell() (*cell, error) {
	dir := os.Getenv("GONB_TMP_DIR")
	if dir == "" || filepath.Dir(os.Args[0]) != filepath.Clean(dir) {
		return nil, errors.New("this program is not a notebook's cell")
	}
	name := filepath.Join(dir, "main.go")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parseCell(name, text)
}

func parseCell(name string, text []byte) (*cell, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &cell{text, file, files.File(file.Pos())}, nil
}
