package plots

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestANameWithAnEndingSavesThatFileAlone(t *testing.T) {
	e := Exhibit{Figure: Row(Chart{Series: []Series{{Y: []float64{1, 2}}}}), Numbers: Table{Header: []string{"x"}}}
	for name, start := range map[string]string{"a.png": "\x89PNG", "a.PDF": "%PDF", "a.csv": "x\n"} {
		dir := t.TempDir()
		Must(0, e.Save(filepath.Join(dir, name)))(t)
		if files := Must(os.ReadDir(dir))(t); len(files) != 1 || !strings.HasPrefix(string(Must(os.ReadFile(filepath.Join(dir, name)))(t)), start) {
			t.Errorf("%s: %v", name, files)
		}
	}
	e.Figure = Figure{}
	if err := e.Save(filepath.Join(t.TempDir(), "a.png")); err == nil || !strings.Contains(err.Error(), "no picture") {
		t.Error(err)
	}
}

func TestALongCaptionIsBrokenIntoLinesOfThePicture(t *testing.T) {
	f := Row(Chart{Series: []Series{{Y: []float64{1, 2}}}})
	_, plain := f.Size()
	f.Caption = strings.Repeat("ENZYMES, 300 epochs. ", 8)
	_, height := f.Size()
	if svg := string(Must(f.Encode("svg"))(t)); strings.Count(svg, "ENZYMES") != 8 || height != plain+3*captionLine {
		t.Errorf("the height is %v for %v:\n%s", height, plain, svg)
	}
}

func TestTheLabelsOfCoincidingPointsStandApart(t *testing.T) {
	chart := Chart{Series: []Series{{X: []float64{0, 1, 1, 2}, Y: []float64{0, 1, 1, 2}, Labels: []string{"", "one", "two", ""}, Style: Dots}}}
	svg := string(Must(Row(chart).Encode("svg"))(t))
	places := regexp.MustCompile(`<text (x="[^"]*" y="[^"]*")[^>]*>(?:one|two)<`).FindAllStringSubmatch(svg, -1)
	if len(places) != 2 || places[0][1] == places[1][1] {
		t.Error(places)
	}
}
