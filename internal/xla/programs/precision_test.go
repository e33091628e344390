package programs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// XLA's dump shows what the plugin was given. Asking for one also turns the cache off.
func TestOnlyACardsProductsAreCompiledInFullPrecision(t *testing.T) {
	plugin := Must(inside.Connect(XLA(t)))(t).Client.Plugin().Path()
	for card, keep := range map[bool]func(b *xla.Backend) error{
		false: func(b *xla.Backend) error { return programs.Keep(b, "") },
		true:  func(b *xla.Backend) error { return programs.KeepInFullPrecision(b, "") },
	} {
		dir := t.TempDir()
		t.Setenv("XLA_DEBUG_OPTIONS", `xla_dump_to: "`+dir+`" xla_dump_hlo_as_text: true xla_dump_max_hlo_modules: -1 xla_enable_dumping: true xla_cpu_parallel_codegen_split_count: 32`)
		b := Must(xla.NewWithOptions(plugin, map[string]any{"preallocate": false}))(t)
		t.Cleanup(b.Finalize)
		Must(0, keep(b))(t)
		graph.MustNewExec(b, func(x *graph.Node) *graph.Node { return graph.MatMul(x, x) }).MustExec([][]float32{{1, 2}, {3, 4}})
		dumps := Must(filepath.Glob(filepath.Join(dir, "*before_optimizations.txt")))(t)
		if len(dumps) != 1 {
			t.Fatalf("the dumps are %v", dumps)
		}
		if dump := string(Must(os.ReadFile(dumps[0]))(t)); strings.Contains(dump, "{highest,highest}") != card {
			t.Errorf("for a card: %v, the plugin got %s", card, dump)
		}
	}
}
