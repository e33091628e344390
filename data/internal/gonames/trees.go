package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// function is a syntax tree in depth-first order, with its name masked.
type function struct {
	project, words string
	vertices       []vertex
}

type vertex struct {
	kind, attribute string
	parent, depth   int
}

// Within these sizes the mean is near code2's.
const fewestVertices, mostVertices = 20, 700

var subToken = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)

func tree(declaration *ast.FuncDecl) (vertices []vertex) {
	var path []int
	ast.Inspect(declaration, func(node ast.Node) bool {
		if node == nil {
			path = path[:len(path)-1]
			return true
		}
		v := vertex{kind: strings.TrimPrefix(fmt.Sprintf("%T", node), "*ast."), depth: len(path)}
		if len(path) > 0 {
			v.parent = path[len(path)-1]
		}
		switch n := node.(type) {
		case *ast.Ident:
			if v.attribute = n.Name; n.Name == declaration.Name.Name {
				v.attribute = "_mask_"
			}
		case *ast.BasicLit:
			v.attribute = n.Value
		}
		path, vertices = append(path, len(vertices)), append(vertices, v)
		return true
	})
	return vertices
}

// collect returns so many functions of the installed Go's source.
func collect(count int) (functions []function, err error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src")+"/", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(functions) >= count:
			return fs.SkipAll
		case entry.Name() == "testdata" || entry.Name() == "cmd" && count < 20_000:
			return fs.SkipDir
		case entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if f, is := declaration.(*ast.FuncDecl); is {
				words := strings.ToLower(strings.Join(subToken.FindAllString(f.Name.Name, -1), " "))
				if vertices := tree(f); words != "" && len(vertices) >= fewestVertices && len(vertices) <= mostVertices {
					functions = append(functions, function{filepath.Dir(path), words, vertices})
				}
			}
		}
		return nil
	})
	if err == nil && (len(functions) < count || count < 1) {
		err = fmt.Errorf("cannot take %d of the %d functions that were found", count, len(functions))
	}
	if err != nil {
		return nil, err
	}
	return functions[:count], nil
}
