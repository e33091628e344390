package backend

import (
	"context"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/gomlx/compute"
)

// cgroupLimit is a variable so that tests can stand in for a container.
var cgroupLimit = memlimit.FromCgroup

// HostMemory returns the bytes that this process may use: the machine's, or fewer if Slurm or a
// container limits them. It is zero if that is not known.
func HostMemory() float64 {
	total, _ := memlimit.FromSystem() // zero if it fails
	limit, err := cgroupLimit()
	if err != nil { // there is no limit
		return float64(total)
	}
	return float64(min(total, limit))
}

// Budget is the memory in which training steps run.
type Budget struct {
	// GPUs counts the GPUs. It is zero if steps run in the host's memory.
	GPUs int
	// Bytes is the memory of the host, or of one GPU. It is zero if that is not known.
	Bytes float64
}

// gpuFraction is the part of a GPU's memory that XLA's allocator takes at most.
const gpuFraction = 0.75

func (c gpu) budget() Budget {
	if c.memory == 0 { // there is no GPU, or it shares the host's memory
		return Budget{Bytes: HostMemory()}
	}
	return Budget{GPUs: c.count, Bytes: gpuFraction * c.memory}
}

// StepBudget returns the budget of the process's backend. If that is not open yet, it installs nothing
// and goes by the GPU that Open would try.
func StepBudget() Budget {
	shared.Lock()
	opened := shared.backend
	shared.Unlock()
	if opened != nil {
		return opened.gpu.budget()
	}
	config := os.Getenv(compute.ConfigEnvVar)
	name, _ := cudaConfig(config)
	if name == "" && !leavesChoice(config) {
		return gpu{}.budget()
	}
	c, _ := nvidiaGPU(context.Background())
	return c.budget()
}
