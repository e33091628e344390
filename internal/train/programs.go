package train

import (
	"sync"
	"time"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
)

type programKey struct {
	backend backends.Backend
	format  batch.Format
	what    any // a Model for its training step, or a View
}

// compiled maps a programKey to its *graph.Exec, for all trainings of the process. Each compiles
// once for every shape of batch.
var compiled sync.Map

func (s *Scorer) program(what any, build func(in []*graph.Node) []*graph.Node) *graph.Exec {
	exec, _ := compiled.LoadOrStore(programKey{s.Backend, s.Packer.Format, what}, graph.MustNewExec(s.Backend, build).SetMaxCache(-1))
	return exec.(*graph.Exec)
}

// call runs a program, and counts any time spent on compiling it.
func (s *Scorer) call(exec *graph.Exec, inputs []*tensors.Tensor) ([]*tensors.Tensor, error) {
	args := make([]any, len(inputs))
	for i, t := range inputs {
		args[i] = t
	}
	start := time.Now()
	if err := exec.PreCompile(args...); err != nil {
		return nil, err
	}
	s.compiling += time.Since(start)
	return exec.Exec(args...)
}

// free releases tensors at once, because Go's collector does not see device memory.
func free(all ...*tensors.Tensor) {
	for _, t := range all {
		_ = t.FinalizeAll() // it fails only if the backend is gone, and the memory with it
	}
}
