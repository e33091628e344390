package outside

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// surroundings is what a block of Go in the manual may take for granted.
const surroundings = `package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	. "github.com/gomlx/gomlx/core/graph"

	"` + module + `/data"
	"` + module + `/data/catalog"
	"` + module + `/grwnn"
	"` + module + `/grwnn/experiment"
	"` + module + `/grwnn/fixedpoint"
	"` + module + `/grwnn/kernel"
	"` + module + `/grwnn/nn"
	"` + module + `/notebooks/course"
	"` + module + `/notebooks/nb"
	"` + module + `/plots"
)
`

// readersOwn declares what the text around a block leaves to the reader.
const readersOwn = `
var (
	ctx context.Context
	b   nn.Batch
	x   *graph.Node
)

type Mine nn.Shape

func (Mine) Params() []nn.Param
func (Mine) Forward(nn.Batch) nn.Output
`

// compiler checks Go against the compiled packages of the project.
type compiler struct {
	files    *token.FileSet
	packages types.Importer
}

func newCompiler(t *testing.T) compiler {
	files := token.NewFileSet()
	return compiler{files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(call(t, root, "go", "list", "-export", "-f", "{{.Export}}", path))
	})}
}

// check takes a whole program, declarations, or statements. What is declared need not be used.
func (c compiler) check(block string) (err error) {
	var file *ast.File
	for _, program := range []string{block, surroundings + block, surroundings + readersOwn + "func main() {\n" + block + "}"} {
		if file, err = parser.ParseFile(c.files, "", program, 0); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	var faults []error
	config := types.Config{Importer: c.packages, Error: func(fault error) {
		if !excused.MatchString(fault.Error()) {
			faults = append(faults, fault)
		}
	}}
	_, _ = config.Check("main", c.files, []*ast.File{file}, nil) // its error is the first of those above
	return errors.Join(faults...)
}

var excused = regexp.MustCompile(`and not used|missing function body`)

// quoted reports whether the block is an excerpt of the source, and so is compiled there.
func quoted(t *testing.T, block string) bool {
	unindented := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for name := range strings.Lines(call(t, root, "go", "list", "-f", "{{.Dir}}", "./...")) {
		for _, file := range Must(filepath.Glob(filepath.Join(strings.TrimSpace(name), "*.go")))(t) {
			if strings.Contains(unindented(string(Must(os.ReadFile(file))(t))), unindented(block)) {
				return true
			}
		}
	}
	return false
}

func TestTheManualsGoCompiles(t *testing.T) {
	c := newCompiler(t)
	for _, page := range Manual(t, root) {
		for _, block := range page.Blocks("go") {
			if err := c.check(block); err != nil && !quoted(t, block) {
				t.Errorf("%s:\n%s\n%v", page.Name, block, err)
			}
		}
	}
	for _, faulty := range []string{"grwnn.Gone()", "var s = grwnn.Settings{Gone: 1}", "d := catalog.Open(ctx)", "if {"} {
		if c.check(faulty) == nil {
			t.Errorf("this test would not notice a fault such as %s", faulty)
		}
	}
}
