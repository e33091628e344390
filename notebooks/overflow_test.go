//go:build notebooks

package notebooks

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/plots"
)

// medium is where a page is read. A4 less the site's margins is 180 mm, or 680 px.
type medium struct {
	kind  string
	width int
}

var (
	onPhone   = medium{"screen", 390}
	onDesktop = medium{"screen", 1280}
	onPaper   = medium{"print", 680}
)

func (m medium) use(t *testing.T, page *rod.Page) {
	page.MustSetViewport(m.width, 900, 1, false)
	Must(0, proto.EmulationSetEmulatedMedia{Media: m.kind}.Call(page))(t)
}

// findCut lists what a reader cannot see whole: what leaves the page, what a box cuts off or scrolls
// without saying so, text that leaves its picture, and figures that are shrunk until their text is too small,
// which for 9 points is under 6 on paper and under 7 on a screen.
const findCut = `async () => {
	document.querySelectorAll('main details').forEach(d => d.open = true);
	document.querySelectorAll('[data-frame]').forEach(f => f.style.display = 'block');
	await document.fonts.ready;
	await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
	await Promise.all([...document.images].map(image => image.decode()));

	const width = document.documentElement.clientWidth, cut = [];
	for (const e of document.body.querySelectorAll('*')) {
		const box = e.getBoundingClientRect(), picture = e.closest('figure > svg');
		if (!e.checkVisibility() || box.width === 0 || picture && e !== picture && e.tagName !== 'text') continue;
		if (e.closest('.scrolls')?.previousElementSibling.checkVisibility({visibilityProperty: true})) continue;
		const frame = picture && e !== picture ? picture.getBoundingClientRect() : {left: 0, right: width};
		const scrolls = getComputedStyle(e).overflowX !== 'visible' && e.scrollWidth > e.clientWidth + 1 && !e.matches('svg, select');
		const shrunk = e.tagName === 'IMG' && box.width < (matchMedia('print').matches ? 2 / 3 : 0.8) * e.naturalWidth;
		if (box.left < frame.left - 1 || box.right > frame.right + 1 || scrolls || shrunk) cut.push(e.tagName + ' ' + (e.alt ?? e.textContent).replace(/\s+/g, ' ').slice(0, 50));
	}
	if (document.documentElement.scrollWidth > width) cut.push('the page scrolls sideways');
	return cut.slice(0, 4).join('\n');
}`

func TestInABrowserNothingIsCutOnAPhoneOrOnPaper(t *testing.T) {
	visitSite(t, func(page *rod.Page, dir string) {
		check := func(name string) {
			for _, m := range []medium{onPhone, onPaper} {
				m.use(t, page)
				if cut := page.MustEval(findCut).Str(); cut != "" {
					t.Errorf("%s, in %s at %d px:\n%s", name, m.kind, m.width, cut)
				}
			}
		}
		p := playOn(t, page)
		for _, view := range []string{"count", "sum", "solve", "learn"} {
			for _, example := range []string{"preset=course", "preset=k5&lambda=0.2", "preset=rings", "g=8:ab,ac,ad,ae,af,ag,ah&h=8:12,13,14,15,16,17,18", "g=1&h=1"} {
				p.open("view=" + view + "&" + example)
				check(view + " of " + example)
			}
		}
		for _, name := range Must(filepath.Glob("*.ipynb"))(t) {
			page.MustNavigate("file://" + filepath.Join(dir, strings.TrimSuffix(name, "ipynb")+"html")).MustWaitLoad()
			check(name)
		}
		if !page.MustEval(`() => [...document.fonts].some(font => font.family.includes('Math') && font.status === 'loaded')`).Bool() {
			t.Error("the site's mathematical font is not in use")
		}

		for _, style := range []string{"white-space:nowrap", "white-space:nowrap;overflow-x:auto"} {
			page.MustEval(`style => document.body.innerHTML = '<div style="' + style + '">' + 'word '.repeat(99)`, style)
			if page.MustEval(findCut).Str() == "" {
				t.Errorf("a long line with %s goes unnoticed", style)
			}
		}
	})
}

func TestInABrowserAWideTableCanBeRead(t *testing.T) {
	table := plots.Table{Header: []string{"model", ""}}
	for column := range 20 {
		table.Header = append(table.Header, fmt.Sprint("dataset ", column))
	}
	for row := range 60 {
		cells := []any{fmt.Sprint("model ", row), "published"}
		for range 20 {
			cells = append(cells, "85.1 ± 6.2")
		}
		table.Add(cells...)
	}
	narrow := plots.Table{Header: []string{"a", "b"}, Rows: [][]string{{"1", "2"}}}

	visit(t, func() string { return "about:blank" }, func(page *rod.Page) {
		onDesktop.use(t, page)
		page.MustSetDocumentContent("<!doctype html><style>td { white-space: normal }</style>" + table.HTML() + narrow.HTML())
		page.MustWait(`() => [...document.querySelectorAll('.more')].map(e => e.offsetHeight > 0).join() === 'true,false'`)
		faults := page.MustEval(`() => {
			const box = document.querySelector('.scrolls');
			box.scrollTo(1e4, 1e4);
			const edge = box.getBoundingClientRect(), last = box.querySelector('tbody').lastElementChild, text = new Range();
			text.selectNodeContents(last.lastElementChild);
			return [
				(box.scrollLeft === 0 || box.scrollTop === 0) && 'it does not scroll',
				Math.abs(last.firstElementChild.getBoundingClientRect().left - edge.left) > 3 && 'the names are not pinned',
				Math.abs(box.querySelector('th').getBoundingClientRect().top - edge.top) > 3 && 'the header is not pinned',
				text.getClientRects().length > 1 && 'a cell is broken over lines',
			].filter(Boolean).join(', ');
		}`).Str()
		if faults != "" {
			t.Error(faults)
		}

		onPaper.use(t, page)
		printed := page.MustEval(`() => document.body.innerText`).Str()
		if cut := page.MustEval(findCut).Str(); cut != "" || strings.Count(printed, "dataset") != 20 || strings.Count(printed, "85.1") != 20*60 {
			t.Errorf("paper does not get each cell once: %s", cut)
		}
		if strings.Count(printed, "published") != 60*strings.Count(printed, "model 59") {
			t.Error("a printed part does not say what its rows are")
		}
	})
}
