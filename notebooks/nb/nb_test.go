package nb

import (
	"encoding/base64"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

func TestTextStaysText(t *testing.T) {
	const hostile = `"><script>`
	for _, thing := range []any{hostile, Code(hostile), plots.Chart{Title: hostile},
		plots.Table{Caption: hostile, Rows: [][]string{{hostile}}}, &plots.Exhibit{Caption: hostile, Command: hostile},
		control(slider, hostile, []string{hostile}, 0, func(int) any { return hostile }),
		control(list, hostile, []string{hostile}, 0, func(int) any { return hostile }),
	} {
		if page := render([]any{thing}, result); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
			t.Error(page)
		}
	}
}

func TestAControlShowsAndNamesItsStartingFrameOnly(t *testing.T) {
	page := string(control(slider, "λ", namesOf([]float64{0, 1.0 / 3, 2}), 1, func(i int) any { return i }))
	for _, want := range []string{`value="1" aria-label="λ" aria-valuetext="0.3333"`, `data-frame="0" style="display:none"`,
		`data-frame="0.3333" style="display:block"`, `data-frame="2" style="display:none"`} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in %s", want, page)
		}
	}
}

// offered returns the files under a thing by their names. Those that the browser makes are empty.
func offered(t *testing.T, thing any, r role) map[string]string {
	files := map[string]string{}
	for _, link := range regexp.MustCompile(`<a download="(.*?)" href="data:.*?,(.*?)"`).FindAllStringSubmatch(render([]any{thing}, r), -1) {
		content, err := base64.StdEncoding.DecodeString(link[2])
		if err != nil {
			t.Fatal(err)
		}
		files[link[1]] = string(content)
	}
	return files
}

func TestAFigureOffersItsNumbers(t *testing.T) {
	edge, _ := data.NewGraph(2, []data.Edge{{From: 0, To: 1}})
	f := plots.Row(
		plots.Chart{Title: "Loss", Series: []plots.Series{{Name: "a, b", Y: []float64{0.123456789, 2}}}},
		plots.Heat{Values: mat.NewDense(1, 2, []float64{3, 4}), Columns: []string{"u", "v"}},
		plots.Drawing{Title: "G", Graph: edge, Values: []float64{5, 6}})
	const want = `panel,series,x,y,row,column,vertex,neighbour,weight,value
Loss,"a, b",1,0.123456789,,,,,,
Loss,"a, b",2,2,,,,,,
2,,,,0,u,,,,3
2,,,,0,v,,,,4
G,,,,,,0,,,5
G,,,,,,1,,,6
G,,,,,,0,1,1,
`
	files := offered(t, f, result)
	if files["loss-g.csv"] != want || !strings.HasPrefix(files["loss-g.pdf"], "%PDF") || len(files) != 4 {
		t.Errorf("%.400q", files)
	}
}

func TestLargeDownloadsStayOutOfFramesAndLiveUpdates(t *testing.T) {
	heat := plots.Heat{Values: mat.NewDense(20, 20, nil)}
	for r, want := range map[role][]string{
		result:  {"figure.csv", "figure.pdf", "figure.png", "figure.svg"},
		frame:   {"figure.png", "figure.svg"},
		passing: nil,
	} {
		if got := slices.Sorted(maps.Keys(offered(t, heat, r))); !slices.Equal(got, want) {
			t.Errorf("role %d offers %v, want %v", r, got, want)
		}
	}
}

func TestAnExhibitOffersItsTables(t *testing.T) {
	table := func(value string) plots.Table { return plots.Table{Header: []string{"h"}, Rows: [][]string{{value}}} }
	files := offered(t, &plots.Exhibit{Caption: "Table 2. What was run.", Summary: table("s"), Numbers: table("n"), Folds: table("f")}, result)
	if !maps.Equal(files, map[string]string{"table-2-summary.csv": "h\ns\n", "table-2.csv": "h\nn\n", "table-2-folds.csv": "h\nf\n"}) {
		t.Error(files)
	}
}

func TestAnExhibitOfAnotherPlanHasOtherFileNames(t *testing.T) {
	const long = "grwnn reproduce figure2 --level quick --hidden-graphs 20 --epochs 30 --learning-rate 0.005 --counts "
	seen := map[string]bool{}
	for _, command := range []string{"", "grwnn reproduce figure2 --level standard", long + "5", long + "7"} {
		e := &plots.Exhibit{Caption: "Figure 2 on ENZYMES.", Numbers: plots.Table{Rows: [][]string{{"1"}}}, Command: command}
		for name := range offered(t, e, result) {
			seen[name] = true
		}
		if page := render([]any{e}, result); !strings.Contains(page, command) {
			t.Errorf("the page lacks %q", command)
		}
	}
	if len(seen) != 4 || !seen["figure2-level-standard.csv"] {
		t.Errorf("four plans give the names %v", seen)
	}
}

// Linking the XLA backend would double the time of every cell in the first lessons.
func TestLightPackagesStayFreeOfXLA(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", ".", "../course", "../../grwnn/kernel", "../../data/catalog").Output()
	if err != nil || strings.Contains(string(imports), "go-xla") {
		t.Error(err, "one of them imports go-xla")
	}
}
