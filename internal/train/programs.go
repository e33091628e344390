package train

import (
	"sync"
	"time"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
)

// programs holds a model's two programs, each compiled once for every shape of batch.
type programs struct{ step, score *graph.Exec }

type programKey struct {
	backend backends.Backend
	model   Model
	format  batch.Format
}

// compiled maps a programKey to its *programs, for all trainings of the process.
var compiled sync.Map

func programsFor(b backends.Backend, m Model, format batch.Format) *programs {
	exec := func(build func(Model, batch.Format, []*graph.Node) []*graph.Node) *graph.Exec {
		return graph.MustNewExec(b, func(in []*graph.Node) []*graph.Node { return build(m, format, in) }).SetMaxCache(-1)
	}
	p, _ := compiled.LoadOrStore(programKey{b, m, format}, &programs{exec(step), exec(score)})
	return p.(*programs)
}

// call runs a program, and adds any time spent on compiling it to compiling.
func call(exec *graph.Exec, compiling *time.Duration, inputs []*tensors.Tensor) ([]*tensors.Tensor, error) {
	args := make([]any, len(inputs))
	for i, t := range inputs {
		args[i] = t
	}
	start := time.Now()
	if err := exec.PreCompile(args...); err != nil {
		return nil, err
	}
	*compiling += time.Since(start)
	return exec.Exec(args...)
}

// free releases tensors at once, because Go's collector does not see device memory.
func free(all ...*tensors.Tensor) {
	for _, t := range all {
		_ = t.FinalizeAll() // it fails only if the backend is gone, and the memory with it
	}
}
