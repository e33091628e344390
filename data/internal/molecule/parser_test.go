package molecule

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func parseAll(t *testing.T, sources []Source) (all []Molecule, started int) {
	t.Helper()
	p := NewParser("")
	defer p.Close()
	if err := p.Parse(t.Context(), sources, func(_ int, m Molecule) { all = append(all, m) }); err != nil {
		t.Fatal(err)
	}
	for range cap(p.idle) {
		worker := <-p.idle
		if worker.cmd != nil {
			started++
		}
		p.idle <- worker
	}
	return all, started
}

// withNoMolecules gives the test a cache that has only the tools.
func withNoMolecules(t *testing.T) (folder string) {
	installed, err := RDKit.Ensure(t.Context(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if err := os.Symlink(strings.TrimSuffix(installed, RDKit.Folder), filepath.Join(root, "tools")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GRWNN_CACHE", root)
	return filepath.Join(root, "molecules")
}

func TestMoleculesComeInOrderAndAreParsedOnce(t *testing.T) {
	folder := withNoMolecules(t)
	var sources []Source
	for i := range 3000 {
		sources = append(sources, Source{SMILES, strings.Repeat("C", 1+i%50) + strings.Repeat("O", i/50%2) + strings.Repeat("N", i/100)})
	}
	first, _ := parseAll(t, sources)
	for i, source := range sources {
		if got := strings.Join(first[i].Symbols, ""); got != source.Text {
			t.Fatalf("molecule %d has the atoms %s, want %s", i, got, source.Text)
		}
	}
	if again, started := parseAll(t, sources); started > 0 || !reflect.DeepEqual(again, first) {
		t.Errorf("a second reading started %d processes, or differs", started)
	}

	entries := func() []string {
		names, _ := filepath.Glob(filepath.Join(folder, "*"))
		return names
	}
	before := entries()
	parseAll(t, slices.Insert(slices.Clone(sources), 5, Source{SMILES, "CCl"}))
	if added := len(entries()) - len(before); len(before) < 5 || added > 2 {
		t.Errorf("one more molecule added %d chunks to %d, want at most 2", added, len(before))
	}

	if err := os.Truncate(before[0], 100); err != nil {
		t.Fatal(err)
	}
	if mended, _ := parseAll(t, sources); !reflect.DeepEqual(mended, first) {
		t.Error("a damaged entry changed the molecules")
	}
}
