//go:build notebooks

package notebooks

import (
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const buildYourOwn = "08-build-your-own.ipynb"

func init() {
	invite(buildYourOwn,
		edit{
			name: "a misspelt layer", change: []string{`b.Linear("message", both)`, `b.Linear("mesage", both)`},
			runs: []string{"type Mine", "experiment.Compare"}, refuses: `"mesage.weight", which Params does not list`,
		},
		edit{
			name: "the solution as a layer", change: []string{
				`b.KernelByVertex(b.Normalise(b.Walks("walks", b.Features())))`, `graph.ReduceSum(b.Walks("walks", b.Features()).Build().Forward.Solution, 2)`,
				`{auto, mine, {Model: "deep"}}`, `{{Model: "deep"}}`,
			},
			runs: []string{"type Deep"}, refuses: "no gradient by walks.edges, walks.features",
		},
	)
}

func TestEveryLineOfAnOwnModelFitsIntoForty(t *testing.T) {
	lines := 0
	for _, cell := range Must(jupyter.Read(buildYourOwn))(t).Cells {
		if source := cell.Source(); strings.Contains(source, "type Mine") || strings.Contains(source, "experiment.Compare") {
			lines += len(strings.Split(strings.TrimSpace(source), "\n"))
		}
	}
	if lines < 20 || lines > 40 {
		t.Errorf("writing, training and comparing take %d lines", lines)
	}
}
