package nb

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/plots"
)

func TestTextStaysText(t *testing.T) {
	const hostile = `"><script>`
	page := render([]any{hostile, Code(hostile), plots.Chart{Title: hostile},
		control(hostile, []string{hostile}, func(s string) any { return s }, func(names []string) string { return names[0] })})
	if strings.Contains(page, "<script") || strings.Count(page, "&lt;script&gt;") != 7 {
		t.Error(page)
	}
}

func TestAControlShowsItsFirstFrameOnly(t *testing.T) {
	page := string(control("λ", []float64{1.0 / 3, 2}, func(x float64) any { return x }, func([]string) string { return "" }))
	if !strings.Contains(page, `data-frame="0.3333" style="display:block"`) || !strings.Contains(page, `data-frame="2" style="display:none"`) {
		t.Error(page)
	}
}

// Linking the XLA backend would double the time of every cell in the first lessons.
func TestLightPackagesStayFreeOfXLA(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", ".", "../course", "../../data/catalog").Output()
	if err != nil || strings.Contains(string(imports), "backends/xla") {
		t.Error(err, "one of them imports the XLA backend")
	}
}
