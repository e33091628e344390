package programs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// scale computes factor × (1, 2), and checks the values and how the program was got.
func scale(t *testing.T, b compute.Backend, factor float64, want string) {
	t.Helper()
	compiled, loaded := programs.Compiled.Load(), programs.Loaded.Load()
	values := Compute(t, b, dtypes.Float32, func(in []*graph.Node) []*graph.Node {
		return []*graph.Node{graph.MulScalar(in[0], factor)}
	}, []float64{1, 2})
	Near(t, "the product", values[0], []float64{factor, 2 * factor}, 0)
	got := "not cached"
	if programs.Compiled.Load() > compiled {
		got = "compiled"
	} else if programs.Loaded.Load() > loaded {
		got = "loaded"
	}
	if got != want {
		t.Errorf("the program was %s, want %s", got, want)
	}
}

// emptied returns the backend and an empty folder for its programs.
func emptied(t *testing.T) (compute.Backend, string) {
	b, dir := XLA(t), t.TempDir()
	t.Setenv("GRWNN_CACHE", dir)
	return b, filepath.Join(dir, programs.Folder)
}

func TestAProgramIsCompiledOnceAndKeptPrivate(t *testing.T) {
	b, dir := emptied(t)
	scale(t, b, 3, "compiled")
	scale(t, b, 3, "loaded")
	scale(t, b, 4, "compiled")
	entries := Must(filepath.Glob(filepath.Join(dir, "*")))(t)
	if len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
	for _, name := range append(entries, dir) {
		if mode := Must(os.Stat(name))(t).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", name, mode)
		}
	}
}

func TestABadEntryIsCompiledAgain(t *testing.T) {
	b, dir := emptied(t)
	scale(t, b, 5, "compiled")
	other := Must(filepath.Glob(filepath.Join(dir, "*")))(t)[0]
	otherEntry := Must(os.ReadFile(other))(t)
	Must(0, os.Remove(other))(t)
	scale(t, b, 3, "compiled")
	name := Must(filepath.Glob(filepath.Join(dir, "*")))(t)[0]
	whole := Must(os.ReadFile(name))(t)
	flipped := append([]byte{}, whole...)
	flipped[len(whole)/2] ^= 1
	for _, bad := range [][]byte{nil, whole[:len(whole)/2], flipped, otherEntry} {
		Must(0, os.WriteFile(name, bad, 0o600))(t)
		scale(t, b, 3, "compiled")
		scale(t, b, 3, "loaded")
	}
	Must(0, programs.WriteEntry(filepath.Base(name), []byte("whole, but not a program"), 1<<20))(t)
	scale(t, b, 3, "compiled")
}

func TestACacheThatCannotBeWrittenCostsOnlyTime(t *testing.T) {
	b, dir := emptied(t)
	Must(0, os.WriteFile(dir, nil, 0o600))(t)
	scale(t, b, 3, "compiled")
	scale(t, b, 3, "compiled")
}

func TestOtherCircumstancesHaveTheirOwnEntries(t *testing.T) {
	b, _ := emptied(t)
	plugin := Must(inside.Connect(b))(t).Client.Plugin().Path()
	open := func(circumstances string) compute.Backend {
		other := Must(xla.NewWithOptions(plugin, map[string]any{"preallocate": false}))(t)
		t.Cleanup(other.Finalize)
		Must(0, programs.Keep(other, circumstances))(t)
		return other
	}
	scale(t, open("one driver"), 3, "compiled")
	scale(t, open("one driver"), 3, "loaded")
	scale(t, open("another driver"), 3, "compiled")
	t.Setenv("XLA_FLAGS", os.Getenv("XLA_FLAGS")+" --xla_cpu_enable_fast_math=false")
	scale(t, open("one driver"), 3, "compiled")
	t.Setenv("GRWNN_PROGRAMS_MB", "0")
	scale(t, open("one driver"), 3, "not cached")
	t.Setenv("GRWNN_PROGRAMS_MB", "lots")
	if err := programs.Keep(b, ""); err == nil {
		t.Error("a limit that is no number is accepted")
	}
}
