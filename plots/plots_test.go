package plots

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/plot"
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
