//go:build notebooks

package notebooks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod"
)

// BenchmarkPlayground times, in the browser, the page's loading and an edit of the largest graphs in
// each view, up to the frame that shows it.
func BenchmarkPlayground(b *testing.B) {
	all := func(names string) string {
		var edges []string
		for v := range names {
			for u := range v {
				edges = append(edges, names[u:u+1]+names[v:v+1])
			}
		}
		return "8:" + strings.Join(edges, ",")
	}
	largest := fmt.Sprintf("&lambda=0.015&g=%s&h=%s&rival=%s", all("abcdefgh"), all("12345678"), all("abcdefg"))
	visitSite(b, func(page *rod.Page, _ string) {
		p := playOn(b, page)
		b.Run("load", func(b *testing.B) {
			for b.Loop() {
				p.reload()
			}
		})
		for _, view := range []string{"count", "sum", "solve", "learn"} {
			b.Run(view, func(b *testing.B) {
				p.open("view=" + view + largest)
				for b.Loop() {
					p.MustEval(`() => new Promise(painted => {
						for (const id of ['g-0', 'g-1']) document.getElementById(id).dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}));
						requestAnimationFrame(() => setTimeout(painted));
					})`)
				}
			})
		}
	})
}
