package inside

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/pjrt"
	"github.com/gomlx/go-xla/stablehlo"
	"github.com/gomlx/gomlx/core/graph"
)

// Inspect returns the StableHLO that XLA was given for a compiled graph, and the bytes of scratch
// memory that XLA planned for one run of it. GoMLX only logs them.
func Inspect(g *graph.Graph) (program string, scratchBytes int64, err error) {
	loaded, err := address[*pjrt.LoadedExecutable](g, "impl", "executable", "exec")
	if err != nil {
		return "", 0, err
	}
	text, err := stableHLO(g, "impl", "builder", "builder")
	return string(text), (*loaded).OnDeviceMemoryUsageStats.Temporary, err
}

func stableHLO(object any, path ...string) ([]byte, error) {
	builder, err := address[*stablehlo.Builder](object, path...)
	if err != nil {
		return nil, err
	}
	return (*builder).Build()
}

// Lowering is an XLA backend that writes its programs down as StableHLO, and compiles none.
// A graph's Compile then fails with a [Lowered].
type Lowering struct{ compute.Backend }

// Lowered is a program as StableHLO text, which any XLA plugin can compile.
type Lowered []byte

func (Lowered) Error() string { return "the program was written down, and not compiled" }

// Builder implements compute.Backend.
func (b Lowering) Builder(name string) compute.Builder { return lowering{b.Backend.Builder(name)} }

type lowering struct{ compute.Builder }

func (b lowering) Compile() (compute.Executable, error) {
	text, err := stableHLO(b.Builder, "builder")
	if err != nil {
		return nil, err
	}
	return nil, Lowered(text)
}
