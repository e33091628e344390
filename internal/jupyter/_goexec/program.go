package goexec

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/janpfeifer/gonb/common"
)

// inOrderOfCells sorts declarations as they were run, so that of two that register one name the later wins.
func inOrderOfCells[D interface{ place() (cell, line int) }](declarations map[string]D) []string {
	keys := common.SortedKeys(declarations)
	slices.SortStableFunc(keys, func(a, b string) int {
		cellA, lineA := declarations[a].place()
		cellB, lineB := declarations[b].place()
		return cmp.Or(cellA-cellB, lineA-lineB)
	})
	return keys
}

func (c CellLines) place() (cell, line int) {
	if len(c.Lines) > 0 {
		line = c.Lines[0]
	}
	return c.Id, line
}

// startsMain tells whether a line is the magic that begins the function main.
func startsMain(line string) bool {
	words := strings.Fields(TrimGonbCommentPrefix(line))
	return len(words) > 0 && (words[0] == "%%" || words[0] == "%main")
}

// firstStatement returns the line at which main begins in a cell that has statements but no %%, and otherwise -1.
func firstStatement(lines []string, magic common.Set[int]) int {
	source := "package main;" + strings.Join(withoutMagic(lines, magic), "\n")
	if slices.ContainsFunc(lines, startsMain) || strings.Contains(source, "func main(") {
		return -1
	}
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	var faults scanner.ErrorList
	if !errors.As(err, &faults) {
		return -1
	}
	first := faults[0]
	if !strings.HasPrefix(first.Msg, "expected declaration") || strings.HasSuffix(first.Msg, "'}'") {
		return -1
	}
	return first.Pos.Line - 1
}

// completeMain gives a cell's statements the ctx that they take for granted, and lets them leave a variable unused.
func completeMain(main *Function, declared *Declarations) {
	const head = "package main;"
	file, err := parser.ParseFile(token.NewFileSet(), "", head+main.Definition, 0)
	if err != nil || !strings.HasSuffix(main.Definition, "}") {
		return // the compiler will say why
	}
	text := strings.TrimSuffix(main.Definition, "}")
	for _, statement := range file.Decls[0].(*ast.FuncDecl).Body.List {
		for _, name := range variablesOf(statement) {
			text += "; _ = " + name
		}
	}
	isContext := func(name *ast.Ident) bool { return name.Name == "ctx" }
	if slices.ContainsFunc(file.Unresolved, isContext) && declared.Variables["ctx"] == nil {
		text = strings.Replace(text, "{", "{ ctx := nb.Context();", 1)
	}
	main.Definition = text + "}"
}

// variablesOf returns the names that a statement declares with :=.
func variablesOf(statement ast.Stmt) (names []string) {
	assignment, _ := statement.(*ast.AssignStmt)
	if assignment == nil || assignment.Tok != token.DEFINE {
		return nil
	}
	for _, left := range assignment.Lhs {
		if name, isName := left.(*ast.Ident); isName && name.Name != "_" {
			names = append(names, name.Name)
		}
	}
	return names
}

// withoutMagic returns a cell's lines, of which those that are not Go are empty.
func withoutMagic(lines []string, magic common.Set[int]) []string {
	code := slices.Clone(lines)
	for i, line := range lines {
		if magic.Has(i) || strings.HasPrefix(line, "package ") {
			code[i] = ""
		}
	}
	return code
}
