package engine

import (
	"fmt"
	"strings"
)

const cellImports = `import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/notebooks/nb"
)

%%
`

// Cell returns a notebook cell that builds the example's graphs and shows their kernel. G′ is left
// out unless it is asked for.
func Cell(e Example, withRival bool) string {
	code := cellImports + declare("g", e.G) + declare("h", e.H)
	if withRival {
		code += declare("rival", e.Rival)
	}
	code += fmt.Sprintf("options := kernel.Options{Lambda: %v, Labelled: true}\n", e.Lambda)
	code += `nb.Say("k(G, H) = %.6g", nb.Must(kernel.Exact(g, h, options)).Value)` + "\n"
	if withRival {
		code += `nb.Say("k(G′, H) = %.6g", nb.Must(kernel.Exact(rival, h, options)).Value)` + "\n"
	}
	return code
}

// declare returns the statements that put the graph into a variable, with the edges of one vertex on a line.
func declare(name string, g Graph) string {
	var code strings.Builder
	fmt.Fprintf(&code, "%s := nb.Must(data.NewGraph(%d, []data.Edge{\n", name, g.Order())
	for v := range g.Order() {
		var edges []string
		for u, weight := range g.Neighbours(v) {
			if u > v && weight == 1 {
				edges = append(edges, fmt.Sprintf("{From: %d, To: %d},", v, u))
			} else if u > v {
				edges = append(edges, fmt.Sprintf("{From: %d, To: %d, Weight: %v},", v, u, weight))
			}
		}
		if len(edges) > 0 {
			fmt.Fprintf(&code, "\t%s\n", strings.Join(edges, " "))
		}
	}
	colours := strings.ReplaceAll(strings.Trim(fmt.Sprint(g.Colours), "[]"), " ", ", ")
	fmt.Fprintf(&code, "}))\n%s.Labels = [][]int{{%s}} // the colours\n\n", name, colours)
	return code.String()
}
