//go:build notebooks

package notebooks

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/notebooks/course"
)

// visitSite exports the site, and opens its first page from disk with the network off.
func visitSite(t testing.TB, steps func(page *rod.Page, dir string)) {
	dir := t.TempDir()
	visit(t, func() string { return "about:blank" }, func(page *rod.Page) {
		Must(0, jupyter.Export(t.Context(), dir, false, os.Stderr))(t)
		page.EnableDomain(proto.NetworkEnable{})
		Must(0, proto.NetworkEmulateNetworkConditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1}.Call(page))(t)
		page.MustNavigate("file://" + filepath.Join(dir, "index.html"))
		steps(page, dir)
	})
}

// player uses the playground as a reader does.
type player struct {
	t testing.TB
	*rod.Page
}

func playOn(t testing.TB, page *rod.Page) player {
	page.MustElement("main[aria-busy=false]")
	return player{t, page}
}

// open follows a link to an example.
func (p player) open(example string) {
	p.MustEval(`example => new Promise(followed => {
		history.replaceState(null, '', '#elsewhere');
		addEventListener('hashchange', () => followed(), {once: true});
		location.hash = example;
	})`, example)
}

// reload loads the page anew from its address.
func (p player) reload() {
	address := p.MustInfo().URL
	p.MustNavigate("about:blank").MustNavigate(address).MustElement("main[aria-busy=false]")
}

func (p player) click(selectors ...string) {
	for _, selector := range selectors {
		p.MustElement(selector).MustClick()
	}
}

func (p player) text(selector string) string { return p.MustElement(selector).MustText() }

// value reads a number in full from a data element.
func (p player) value(id string) float64 {
	return Must(strconv.ParseFloat(*p.MustElement("data#" + id).MustAttribute("value"), 64))(p.t)
}

// at returns where a point of a picture is in the window.
func (p player) at(id string, x, y float64) (float64, float64) {
	point := p.MustElement("#"+id).MustScrollIntoView().MustEval(`(x, y) => new DOMPoint(x, y).matrixTransform(this.getScreenCTM()).toJSON()`, x, y)
	return point.Get("x").Num(), point.Get("y").Num()
}

// shows holds the view Sum against the library.
func (p player) shows(what string, g, h *data.Graph, lambda float64) {
	p.t.Helper()
	want := Must(kernel.Exact(g, h, kernel.Options{Lambda: lambda, Labelled: g.Labels != nil}))(p.t)
	Near(p.t, what, []float64{p.value("kernel")}, []float64{want.Value}, 1e-12)
}

// graphOf reads edges such as "ab bc", and a colour for each vertex if there are any.
func graphOf(t testing.TB, vertices int, edges string, colours ...int) *data.Graph {
	var list []data.Edge
	for edge := range strings.FieldsSeq(edges) {
		list = append(list, data.Edge{From: int(edge[0] - 'a'), To: int(edge[1] - 'a')})
	}
	g := Must(data.NewGraph(vertices, list))(t)
	if colours != nil {
		g.Labels = [][]int{colours}
	}
	return g
}

func TestInABrowserThePlaygroundFollowsEveryEdit(t *testing.T) {
	visitSite(t, func(page *rod.Page, dir string) {
		if size := Must(os.Stat(filepath.Join(dir, "index.html")))(t).Size(); size > 3e6 {
			t.Errorf("the page has %d bytes", size)
		}
		p := playOn(t, page)
		p.click("[role=tab][data-view=sum]")
		p.shows("the course's pair", course.G, course.H, 0.2)

		p.click("#g-0", "#g-3")
		p.shows("an edge made by two clicks", graphOf(t, 4, "ab ac bc cd ad"), course.H, 0.2)
		p.Mouse.MustMoveTo(p.at("g-sheet", 100, 26)).MustClick("left")
		p.shows("an edge cut", graphOf(t, 4, "ac bc cd ad"), course.H, 0.2)
		p.Mouse.MustMoveTo(p.at("g-sheet", 175, 120)).MustClick("left")
		p.Mouse.MustDown("left").MustMoveTo(p.at("g-sheet", 134, 26)).MustUp("left")
		p.shows("a new vertex dragged onto another", graphOf(t, 5, "ac bc cd ad be"), course.H, 0.2)

		p.MustElement("#g-0").MustFocus()
		p.Keyboard.MustType(input.Enter, input.Tab, input.Enter, input.Tab, input.Delete)
		p.shows("an edge made and a vertex removed by keys", graphOf(t, 4, "ab ac bd"), course.H, 0.2)
		p.Keyboard.MustType(input.KeyC)
		p.click("#h-1", "#h-colour")
		g, h := graphOf(t, 4, "ab ac bd", 0, 1, 0, 0), graphOf(t, 3, "ab bc", 0, 1, 0)
		p.shows("colours", g, h, 0.2)

		p.MustElement("#lambda-typed").MustSelectAllText().MustInput("0.6")
		divergence, _ := errors.AsType[*kernel.DivergenceError](errorOf(kernel.Exact(g, h, kernel.Options{Lambda: 0.6, Labelled: true})))
		if p.MustHas("data#kernel") || !strings.Contains(p.text("#summed"), "There is no sum") || !strings.Contains(p.text("#zones"), fmt.Sprintf("1/ρ = %.3g", divergence.Limit)) {
			t.Error("past the limit it says:", p.text("#summed"), p.text("#zones"))
		}
		p.MustElement("#lambda-typed").MustSelectAllText().MustInput("0.35")

		p.MustWait(`() => location.hash.includes('lambda=0.35')`)
		p.reload()
		p.shows("the address", g, h, 0.35)

		p.MustSetViewport(390, 844, 2, true)
		p.Touch.MustTap(p.at("h-sheet", 36, 75)).MustTap(p.at("h-sheet", 164, 75))
		p.shows("an edge made by two taps", g, graphOf(t, 3, "ab bc ac", 0, 1, 0), 0.35)
		p.click("#undo")
		p.shows("Undo", g, h, 0.35)
	})
}

func errorOf[T any](_ T, err error) error { return err }

func TestInABrowserThePlaygroundsViewsTeach(t *testing.T) {
	visitSite(t, func(page *rod.Page, _ string) {
		p := playOn(t, page)
		p.count()
		p.solve()
		p.learn()

		p.open("view=sum&preset=k5")
		p.shows("K5", course.Complete(5), course.Complete(5), 0.05)
		two, one := course.MarkedCycles(3)
		for preset, g := range map[string]*data.Graph{"cycles": one, "triangles": two} {
			p.open("view=sum&preset=" + preset)
			p.shows(preset, g, graphOf(t, 4, "ab bc cd", 1, 0, 0, 2), 0.45)
		}

		for view, solution := range map[string]string{
			"count": "g=4:ab,bc,cd", "sum": "g=6:ab,ac,ad,ae,af", "solve": "lambda=0.236", "learn": "g=6:ab,bc,cd,de,ef,af&rival=6:ab,bc,ac,de,ef,df",
		} {
			p.open("view=" + view)
			before := p.text("#challenge-state")
			p.open("view=" + view + "&" + solution)
			if after := p.text("#challenge-state"); before != "Challenge" || after != "✓ Solved" {
				t.Errorf("the challenge of %s goes from %q to %q", view, before, after)
			}
		}

		for example, cause := range map[string]string{
			"g=9": "from 1 to 8", "g=3:ad": "“ad”", "h=2:12*7": "must weigh", "lambda=0,2": "lambda must", "preset=k6": "course, k5",
			"veiw=sum": "“veiw”", "g.colours=01": "4 digits", "g=2:<b>": "“<b>”",
		} {
			p.open(example)
			if notice := p.text("#notice"); !strings.Contains(notice, cause) || !p.MustHas("#product .pair") {
				t.Errorf("%s gives %q, or no picture", example, notice)
			}
		}
	})
}

func (p player) count() {
	texts := func(selector string) string {
		return p.MustEval(`s => [...document.querySelectorAll(s)].map(e => e.textContent.trim()).join(' ')`, selector).Str()
	}
	walks := strings.Trim(fmt.Sprint(Must(kernel.Walks(course.G, course.H, 8, kernel.Options{}))(p.t)), "[]")
	if bars := strings.ReplaceAll(texts("#bars .value"), ",", ""); bars != walks {
		p.t.Errorf("the bars say %s, and the library %s", bars, walks)
	}
	p.Mouse.MustMoveTo(p.at("product", 180, 175))
	if lit := texts("#editors .vertex.lit, #product .vertex.lit, #factors text.lit, #kronecker text.lit"); lit != "c 2 c2 c 2 c2" {
		p.t.Error("pointing at c2 lights", lit)
	}

	p.click("#walk")
	p.MustWait(`() => document.querySelectorAll('#walked b i').length >= 4`)
	walk, product := strings.Fields(p.text("#walked b")), Must(kernel.Product(course.G, course.H, kernel.Options{}))(p.t).Adjacency()
	pairs := course.Pair{G: course.G, H: course.H}.DrawProduct().Labels
	for step := 1; step < len(walk); step++ {
		if product.At(slices.Index(pairs, walk[step-1]), slices.Index(pairs, walk[step])) == 0 {
			p.t.Error("this is no walk in the product graph:", walk)
		}
	}
}

func (p player) solve() {
	p.click("[role=tab][data-view=solve]", "#rewind", "#step-once", "#step-once")
	Near(p.t, "two iterations", []float64{p.value("z-sum")}, []float64{12 + 0.2*32 + 0.04*108}, 1e-12)
	p.click("#iterate")
	p.MustElementR("#iterate", "Play")
	want := Must(kernel.Exact(course.G, course.H, kernel.Options{Lambda: 0.2}))(p.t)
	Near(p.t, "the end of the iteration", []float64{p.value("z-sum")}, []float64{want.Value}, 2e-4)
	if !strings.Contains(p.text("#solved"), fmt.Sprintf("was %.3f times", want.Radius)) {
		p.t.Error("the change does not fall at the rate λρ:", p.text("#solved"))
	}
}

func (p player) learn() {
	const hexagon = "ab bc cd de ef af"
	g, rival := graphOf(p.t, 6, hexagon, 1, 2, 1, 2, 1, 2), graphOf(p.t, 6, hexagon, 1, 1, 1, 2, 2, 2)
	both := func(h *data.Graph) (k, other *kernel.Solution) {
		options := kernel.Options{Lambda: 0.2, Labelled: true}
		return Must(kernel.Exact(g, h, options))(p.t), Must(kernel.Exact(rival, h, options))(p.t)
	}
	p.open("view=learn&preset=rings&h=4:12,23,34&h.colours=1122")
	k, other := both(graphOf(p.t, 4, "ab bc cd", 1, 1, 2, 2))
	slope := 2 * (k.ByHidden.At(0, 1)/k.Value - other.ByHidden.At(0, 1)/other.Value)
	Near(p.t, "ratio and gradient", []float64{p.value("ratio"), p.value("slope-value")}, []float64{k.Value / other.Value, slope}, 1e-12)

	p.click("#train")
	p.MustElementR("#learnt", "No step raises it")
	k, other = both(graphOf(p.t, 4, "ac ad bc bd", 1, 1, 2, 2))
	if ratio := p.value("ratio"); math.Abs(ratio-k.Value/other.Value) > 1e-9 {
		p.t.Error("training did not end at the edges between unlike colours, but at the ratio", ratio)
	}
}

func TestInABrowserTheSitesLessonsOpenThePlayground(t *testing.T) {
	visitSite(t, func(page *rod.Page, dir string) {
		for name, view := range map[string]string{
			"01-counting-walks": "count", "02-infinitely-many-walks": "sum", "04-the-fixed-point": "solve", "06-hidden-graphs": "learn",
		} {
			page.MustNavigate("file://" + filepath.Join(dir, name+".html"))
			frame := page.MustElement(".grwnn-playground iframe")
			frame.MustWait(`() => this.offsetHeight > 300`)
			if playOn(t, frame.MustFrame()).MustElement("main").MustEval(`() => this.dataset.view`).Str() != view {
				t.Errorf("%s does not open the view %s", name, view)
			}
		}
	})
}

func TestInABrowserALessonOpensThePlaygroundAndRunsItsCode(t *testing.T) {
	visit(t, func() string { return serve(t) }, func(page *rod.Page) {
		page.MustWait(`() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus === 'connected'`)
		// run keeps the cell that connects the kernel, and puts this one after it.
		run := func(code string) {
			page.MustEval(`code => {
				const cells = window.jupyterapp.shell.currentWidget.content.model.sharedModel;
				if (cells.cells.length > 3) cells.deleteCellRange(2, cells.cells.length);
				cells.insertCell(cells.cells.length, {cell_type: 'code', source: code, metadata: {trusted: true}});
				return window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => true);
			}`, code)
		}
		page.MustSetViewport(1400, 1400, 1, false)
		run("import \"github.com/grwnn/grwnn/notebooks/nb\"\n%%\nnb.Playground(\"view=sum&lambda=0.25\")")
		page.MustWait(`() => document.querySelector('.grwnn-playground iframe')?.offsetHeight > 300`)
		p := playOn(t, page.MustElement(".grwnn-playground iframe").MustFrame())
		p.shows("the lesson's example", course.G, course.H, 0.25)
		p.click("#g-0", "#g-3")
		edited := graphOf(t, 4, "ab ac bc cd ad")
		p.shows("an edit", edited, course.H, 0.25)
		page.MustElement(`.grwnn-playground a[href*="/user/student/"][href*="ad,"]`)

		p.click("#share")
		run(p.text("#cell"))
		want := Must(kernel.Exact(edited, course.H, kernel.Options{Lambda: 0.25}))(t)
		if said := page.MustElementR(".jp-OutputArea p", `k\(G, H\)`).MustText(); said != fmt.Sprintf("k(G, H) = %.6g", want.Value) {
			t.Error("the playground's code says", said)
		}
	})
}
