package plots

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
)

const hostile = `<b>"λ" & </svg>`

func TestAnExhibitIsSavedInEveryFormat(t *testing.T) {
	e := Exhibit{Caption: "caption", Numbers: Table{Header: []string{"x"}}, Figure: Row(
		Chart{Title: hostile, LogY: true, Series: []Series{{Name: hostile, Y: []float64{1, 0, math.NaN(), math.Inf(1), 10}}, {Y: nil}}},
		Chart{Series: []Series{{X: []float64{3}, Y: []float64{2}, Spread: []float64{1}}}}, Chart{LogX: true})}
	e.Numbers.Add(1.0 / 3)
	name := filepath.Join(t.TempDir(), "new", "figure")
	if err := e.Save(name); err != nil {
		t.Fatal(err)
	}
	read := func(extension string) []byte {
		content, _ := os.ReadFile(name + extension)
		return content
	}
	var svg struct {
		Text []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(read(".svg"), &svg); err != nil || strings.Count(strings.Join(svg.Text, "|"), hostile) != 2 {
		t.Error(err, svg.Text)
	}
	if picture, err := png.Decode(bytes.NewReader(read(".png"))); err != nil || picture.Bounds().Dx() < 1500 {
		t.Error(err)
	}
	if !bytes.HasPrefix(read(".pdf"), []byte("%PDF")) || string(read(".csv")) != "x\n0.333333\n" {
		t.Errorf("%.10q %q", read(".pdf"), read(".csv"))
	}
}

func TestFaultyFiguresAreErrors(t *testing.T) {
	for format, f := range map[string]Figure{"gif": Row(Chart{}), "svg": {}, "png": Row(Chart{Series: []Series{{X: []float64{1}, Y: []float64{1, 2}}}})} {
		if _, err := f.Encode(format); err == nil {
			t.Errorf("%s of %+v", format, f)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	table := Table{Header: []string{hostile}, Caption: hostile}
	table.Add("=1+1", -2.5, "a,b")
	if html := table.HTML(); strings.Contains(html, "<b>") || strings.Count(html, "&lt;b&gt;") != 2 {
		t.Error(html)
	}
	if csv := string(table.CSV()); !strings.HasSuffix(csv, "\n'=1+1,-2.5,\"a,b\"\n") {
		t.Error(csv)
	}
}

func TestTicks(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"0 0.2 0.4 0.6 0.8 1": linearTicks(-0.04, 1.04), "0 50 100 150 200 250 300": linearTicks(-2, 315),
		"5 10 20 50 100": logTicks(2.5, 115), "1e−12 1e−10 1e−8 1e−6 0.0001 0.01 1": logTicks(5e-13, 2),
	} {
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALayoutIsStableAndKeepsVerticesApart(t *testing.T) {
	for _, g := range catalog.MUTAG().Graphs[:40] {
		at := layout(g)
		for v := range at {
			for u := range v {
				if apart := math.Hypot(at[u][0]-at[v][0], at[u][1]-at[v][1]); !(apart > 0.4) {
					t.Errorf("graph %s: vertices %d and %d are %v bonds apart", g.Name, u, v, apart)
				}
			}
		}
		if !slices.Equal(at, layout(g)) {
			t.Errorf("graph %s has two layouts", g.Name)
		}
	}
}

func TestOddGraphsAndMatricesAreDrawn(t *testing.T) {
	lone, _ := data.NewGraph(1, nil)
	apart, _ := data.NewDirectedGraph(3, []data.Edge{{To: 0}, {To: 1, Weight: 0.5}})
	svg, err := Row(Drawing{Graph: lone, Labels: []string{"lone"}}, Drawing{Graph: apart, Values: []float64{math.NaN(), -1, 2}, Scale: "s", Walk: []int{0, 0, 1}},
		Heat{Values: mat.NewDense(1, 2, []float64{7, 7}), Scale: "s"}).Encode("svg")
	if err != nil || bytes.Contains(svg, []byte("NaN,")) || !bytes.Contains(svg, []byte(">lone<")) || !bytes.Contains(svg, []byte(">7<")) {
		t.Errorf("%v\n%s", err, svg)
	}
	for _, panel := range []Panel{Drawing{}, Drawing{Graph: lone, Walk: []int{1}}, Drawing{Graph: apart, Labels: []string{"a"}}, Heat{}, Heat{Values: mat.NewDense(1, 1, nil), Rows: []string{"a", "b"}}} {
		if _, err := Row(panel).Encode("svg"); err == nil {
			t.Errorf("%+v was drawn", panel)
		}
	}
}
