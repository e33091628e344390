package plots_test

import (
	"strings"
	"testing"

	"github.com/grwnn/grwnn/plots"
)

func TestTextStaysTextAndEmphasisShows(t *testing.T) {
	table := plots.Table{Header: []string{"name", "λ"}, Caption: "100% <i>"}
	table.Add("a|b_c\n\\input{x} & *y*", "1 ± 2")
	table.Emphasise(0, 1, plots.Bold)
	table.Emphasise(0, 1, plots.Underlined)
	for got, wanted := range map[string][]string{
		table.Markdown(): {"| name | λ |\n| --- | --- |\n" + `| a\|b\_c \\input{x} \& \*y\* | **<ins>1 ± 2</ins>** |`, `100% \<i\>`},
		table.LaTeX():    {`{lr}`, `name & $\lambda$ \\`, `a\textbar{}b\_c \textbackslash{}input\{x\} \& {*}y{*} & \textbf{\underline{1 $\pm$ 2}} \\`, `\caption{100\% \textless{}i`},
		table.HTML():     {"><b><u>1 ± 2</u></b></td>", "&amp; *y*", "&lt;i&gt;"},
	} {
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("no %s in\n%s", want, got)
			}
		}
	}
}
