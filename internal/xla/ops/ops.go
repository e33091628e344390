// Package ops holds the few operations that GoMLX lacks: a custom gradient of several inputs,
// a maximum whose ties share the gradient, and hints on what XLA should keep in memory.
//
// It uses GoMLX's public API alone. It does not import go-xla, which would double the time that Go takes
// to link a notebook's cell.
package ops

import (
	"github.com/gomlx/compute"
	_ "github.com/gomlx/gomlx/core/autodiff" // lets a user's graph.Gradient work
	. "github.com/gomlx/gomlx/core/graph"
)

// ForGPU tells whether a computation is meant for a GPU. A step there is bound by the number of its
// kernels, and on a CPU by its passes over memory, so the two want different fast paths.
func ForGPU(g *Graph) bool { return IsGPU(g.Backend()) }

// IsGPU tells whether a backend runs on a GPU. go-xla goes by the plugin's path alone, but only a CPU
// shares its buffers with the host.
func IsGPU(b compute.Backend) bool {
	xla, isXLA := b.(interface{ IsCUDA() bool })
	return isXLA && xla.IsCUDA() && !b.HasSharedBuffers()
}

// Fuses tells whether the backend joins operations into one pass over memory, as XLA does. The pure-Go
// backend makes a pass for each, so there it pays to compute nothing twice.
func Fuses(g *Graph) bool { return g.Backend().Name() == "xla" }

// AsGPU makes a backend build the programs that a GPU would get, so that they can be checked without one.
type AsGPU struct{ compute.Backend }

// IsCUDA is true.
func (AsGPU) IsCUDA() bool { return true }

// HasSharedBuffers is false, as on a GPU.
func (AsGPU) HasSharedBuffers() bool { return false }
