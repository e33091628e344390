package nb

import (
	"fmt"
	"html"
	"strings"
)

// Playground shows the playground, in which the reader edits graphs and watches their kernel follow.
// The example is what stands after # in the playground's address, such as "view=sum&preset=k5&lambda=0.05".
// The empty example is the course's pair. docs/playground.md lists the keys.
//
// The notebook holds only that address. The page itself comes from `grwnn lab` or `grwnn export`.
func Playground(example string) {
	Show(playground(example))
}

// openPlayground points the empty frame at the link's address, below JupyterLab's own prefix if there
// is one. The frame stays flat until the page in it reports its height, so that only the link shows
// where nothing serves the page. A notebook that is not trusted keeps only the link too.
const openPlayground = `if (this.src) return;
const link = this.parentNode.querySelector('a'), lab = document.getElementById('jupyter-config-data');
if (lab) link.href = JSON.parse(lab.textContent).baseUrl + link.getAttribute('href').slice(1);
if (lab) this.style.colorScheme = document.body.dataset.jpThemeLight === 'false' ? 'dark' : 'light';
window.addEventListener('message', event => {
  if (event.source !== this.contentWindow) return;
  this.style.height = event.data.height + 'px';
  link.hash = event.data.example;
});
this.src = link.href`

func playground(example string) markup {
	if _, afterHash, isAddress := strings.Cut(example, "#"); isAddress {
		example = afterHash
	}
	return markup(fmt.Sprintf(`<div class="grwnn-playground">`+
		`<p><a href="/static/playground.html#%s" target="_blank">Open this example in the playground, on a page of its own</a></p>`+
		`<iframe title="The playground" style="display:block;width:100%%;height:0;border:0" onload="%s"></iframe></div>`,
		html.EscapeString(example), openPlayground))
}
