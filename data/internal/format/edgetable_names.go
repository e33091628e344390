package format

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/grwnn/grwnn/data/internal/text"
)

// spellings watches a column of names for those that may not be meant as they are read.
type spellings struct {
	// whole, real and word are the first names such as 2, 2.0 and NaN.
	whole, real, word string
	numbers, words    int
}

func (s *spellings) see(typed string) {
	id := text.NameID(typed)
	switch {
	case typed == "":
	case strings.Trim(id, "-0123456789") != "":
		s.word = cmp.Or(s.word, typed)
		s.words++
	case typed == id:
		s.whole = cmp.Or(s.whole, typed)
		s.numbers++
	default:
		s.real = cmp.Or(s.real, typed)
		s.numbers++
	}
}

func (t *edgeTable) tellSpellings(file string) {
	for _, s := range []spellings{t.spellings.graphs, t.spellings.sources, t.spellings.targets} {
		if s.whole != "" && s.real != "" {
			t.NoticeOn(file, "one column has names such as %.40q and %.40q, and %.40q is taken to be the same as %.40q", s.whole, s.real, s.real, text.NameID(s.real))
		}
		if s.words > 0 && s.numbers >= 3*s.words {
			t.NoticeOn(file, "%.40q is taken for a name, in a column of whole numbers", s.word)
		}
	}
}

// checkGraphNames refuses two graphs whose names differ in letter case alone, since they may or may not be one.
// It gives a notice for those that differ by a full stop or in their characters' forms.
func (t *edgeTable) checkGraphNames(file string) error {
	byCase, bySpelling := map[string]string{}, map[string]string{}
	var lookalikes []string
	for _, g := range t.Graphs[len(t.Graphs)-len(t.byName):] {
		lower, spelling := strings.ToLower(text.NameID(g.Name)), text.SpellingKey(g.Name)
		if other, met := byCase[lower]; met {
			return t.About.Places[g.Row].Fault("the graphs %.40q and %.40q differ only in letter case: spell them alike if they are one, and otherwise rename one", other, g.Name)
		}
		if other, met := bySpelling[spelling]; met {
			lookalikes = append(lookalikes, fmt.Sprintf("%.40q and %.40q", other, g.Name))
		}
		byCase[lower], bySpelling[spelling] = g.Name, g.Name
	}
	if len(lookalikes) > 0 {
		t.NoticeOn(file, "these are taken for different graphs: %s", text.Listed(lookalikes))
	}
	return nil
}
