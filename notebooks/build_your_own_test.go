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
			name: "her own settings", runs: []string{"type Mine", "experiment.Compare"},
			change: []string{
				"Lambda: 0.8, Epochs: 60},\n\t\tBuild:    func(shape nn.Shape) nn.Architecture { return Mine", "Lambda: 0.8, Epochs: 2},\nBuild: func(shape nn.Shape) nn.Architecture { return Mine",
				`{Model: "mine"}`, `{Model: "mine", HiddenGraphs: 4}`, "HiddenGraphs: 16, Epochs: 60}", "HiddenGraphs: 3, Epochs: 1, LearningRate: 0.02}",
			},
			shows: []string{"2 epochs, 4 hidden graphs", "1 epoch, 3 hidden graphs", "learning rate 0.02"}, hides: []string{"16 hidden graphs", "60 epochs"},
		},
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
