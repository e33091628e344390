package goexec

import "strings"

// knownPackages need no import. GoNB drops those that a cell does not use, whereas for a missing one
// goimports would search all modules, and might take another of the same name.
var knownPackages = map[string]string{
	"":                                      "bytes cmp context errors flag fmt io maps math os path/filepath slices sort strconv strings time",
	"github.com/grwnn/grwnn/":       "data data/catalog grwnn plots",
	"github.com/grwnn/grwnn/grwnn/": "experiment fixedpoint history kernel nn",
	"github.com/grwnn/grwnn/notebooks/": "course course/probe nb",
	"github.com/gomlx/":                         "compute/dtypes gomlx/core/autodiff gomlx/core/graph",
	"gonum.org/v1/gonum/":                       "floats mat",
}

// withKnownPackages returns a copy of the declarations that also imports those.
func (d *Declarations) withKnownPackages() *Declarations {
	all := NewDeclarations()
	for root, paths := range knownPackages {
		for _, path := range strings.Fields(paths) {
			known := NewImport(root+path, "")
			known.Cursor = NoCursor
			all.Imports[known.Key] = known
		}
	}
	all.MergeFrom(d)
	return all
}
