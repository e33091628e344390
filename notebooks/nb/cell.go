package nb

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A cell is the source of a notebook cell's program, which is read to explain its faults.
//
// GoNB writes a cell, with the declarations of all earlier cells, to one file. Where standard error
// names a line of that file, GoNB adds the cell and the line that the reader knows it by.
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

// trace says through which lines of the cell the caller was reached, and how to remove the global variable whose
// value is being computed, if one is.
func (c *cell) trace() string {
	counters := make([]uintptr, 256)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	var place, advice string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "main.") || filepath.Base(frame.File) != "main.go" || frame.Line > c.lines.LineCount() {
			continue
		}
		place += c.place(frame.Line)
		if frame.Function == "main.init" {
			advice = c.advice(frame.Line)
		}
	}
	return place + advice
}

// place quotes a line of a declared function, because GoNB loses those lines' numbers.
func (c *cell) place(line int) string {
	keyword, names := c.declarationAt(line)
	if keyword != token.FUNC || names[0] == "main" {
		return fmt.Sprintf("\n\tat %s:%d", c.lines.Name(), line)
	}
	code, _, _ := strings.Cut(string(c.text[c.lines.Offset(c.lines.LineStart(line)):]), "\n")
	return fmt.Sprintf("\n\tin func %s: %s", names[0], strings.TrimSpace(code))
}

// advice says how to remove the declaration at a line. The body of a cell needs none, since it is not kept.
func (c *cell) advice(line int) string {
	keyword, names := c.declarationAt(line)
	if len(names) == 0 || names[0] == "main" {
		return ""
	}
	advice := fmt.Sprintf("\nThis comes from `%s %s`, which stays in every later cell, even if you delete its line.\n"+
		"Correct it and run its cell again. To remove it, ", keyword, strings.Join(names, ", "))
	names = slices.DeleteFunc(names, func(name string) bool { return name == "_" })
	if len(names) == 0 {
		return advice + "restart the kernel."
	}
	return advice + "run a cell that holds only this line:\n%rm " + strings.Join(names, " ")
}

// declarationAt returns the variables, the constants or the function that a line helps to declare.
func (c *cell) declarationAt(line int) (keyword token.Token, names []string) {
	covers := func(n ast.Node) bool { return c.lines.Line(n.Pos()) <= line && line <= c.lines.Line(n.End()) }
	for _, declaration := range c.file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if covers(d) {
				return token.FUNC, []string{keyOf(d)}
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if values, isValue := spec.(*ast.ValueSpec); isValue && covers(values) {
					for _, name := range values.Names {
						names = append(names, name.Name)
					}
					return d.Tok, names
				}
			}
		}
	}
	return token.ILLEGAL, nil
}

// keyOf returns the name by which GoNB knows a function. For a method that is Type~Method.
func keyOf(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return function.Name.Name
	}
	for node := range ast.Preorder(function.Recv.List[0].Type) {
		if typeName, isName := node.(*ast.Ident); isName {
			return typeName.Name + "~" + function.Name.Name
		}
	}
	return function.Name.Name
}
