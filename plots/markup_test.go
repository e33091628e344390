package plots

import (
	"strings"
	"testing"
)

func TestTextStaysTextAndEmphasisShows(t *testing.T) {
	table := Table{Header: []string{"name", "λ"}, Caption: "100% <i>"}
	table.Add("a|b_c\n\\input{x} & *y*", "1 ± 2")
	table.Emphasise(0, 1, Bold)
	table.Emphasise(0, 1, Underlined)
	for got, wanted := range map[string][]string{
		table.Markdown(): {"| name | λ |\n| --- | --- |\n" + `| a\|b\_c \\input{x} \& \*y\* | **<ins>1 ± 2</ins>** |`, `100% \<i\>`},
		table.latex():    {`{lr}`, `name & $\lambda$ \\`, `a\textbar{}b\_c \textbackslash{}input\{x\} \& {*}y{*} & \textbf{\underline{1 $\pm$ 2}} \\`, `\caption{100\% \textless{}i`},
		table.HTML():     {"><b><u>1 ± 2</u></b></td>", "&amp; *y*", "&lt;i&gt;"},
	} {
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("no %s in\n%s", want, got)
			}
		}
	}
}

func TestEveryPrintedPartTellsTheRowsApart(t *testing.T) {
	wide := strings.Repeat("9", 30)
	for secondName, wantRepeated := range map[string]bool{"64": true, "32": false} {
		table := Table{Header: []string{"graphs", "vertices", "a", "b", "c", "d"}}
		table.Add("64", 5, wide, wide, wide, wide)
		table.Add(secondName, 10, wide, wide, wide, wide)
		_, printed, _ := strings.Cut(table.HTML(), `<div class="parts"`)
		parts := strings.Split(printed, "<table")[1:]
		if len(parts) != 2 {
			t.Fatalf("the table is printed in %d parts, want 2", len(parts))
		}
		if repeated := strings.Contains(parts[1], "<th>vertices</th>"); repeated != wantRepeated {
			t.Errorf("with rows 64 and %s, the second part has the vertices: %v, want %v", secondName, repeated, wantRepeated)
		}
	}
}
