package device

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/exceptions"

	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/ops"
	"github.com/grwnn/grwnn/internal/xla/vmap"
)

// Program is a computation for inputs of any shape.
type Program struct {
	// Name and Key identify it. The key must be comparable.
	Name string
	Key  any
	// Build returns the outputs.
	Build func(inputs []*graph.Node) []*graph.Node
	// Vmap may turn Build, which is one step of one run, into several steps of many runs.
	Vmap vmap.Plan
}

// compilers has an entry for each compilation under way. More than one for each core would only take memory.
var compilers = make(chan struct{}, max(2, runtime.NumCPU()))

// compileFor builds the program on a backend and compiles it.
func (p Program) compileFor(b compute.Backend, inputs []shapes.Shape) (g *graph.Graph, err error) {
	compilers <- struct{}{}
	defer func() { <-compilers }()
	if p.Vmap != (vmap.Plan{}) {
		b, inputs = p.Vmap.On(b), p.Vmap.OfOneStep(inputs)
	}
	g = graph.NewGraph(b, p.Name)
	if err := buildOn(g, inputs, func(parameters []*graph.Node) { err = g.Compile(p.Build(parameters)...) }); err != nil {
		return nil, err
	}
	return g, err
}

// buildOn calls build on new parameters of g. A panic of a user's architecture becomes an error.
func buildOn(g *graph.Graph, inputs []shapes.Shape, build func(parameters []*graph.Node)) error {
	panicked := exceptions.Try(func() {
		parameters := make([]*graph.Node, len(inputs))
		for i, shape := range inputs {
			parameters[i] = graph.Parameter(g, fmt.Sprint("input", i), shape)
		}
		build(parameters)
	})
	if err, isError := panicked.(error); isError || panicked == nil {
		return err
	}
	return fmt.Errorf("%v", panicked)
}

// Lower returns the StableHLO that a GPU would be given for these inputs. The devices must be XLA's.
func (s *Set) Lower(p Program, inputs []*tensors.Tensor) ([]byte, error) {
	lowering := ops.AsGPU{Backend: inside.Lowering{Backend: s.all[0].owner}}
	_, err := p.compileFor(lowering, shapesOf(inputs))
	if text, isLowered := errors.AsType[inside.Lowered](err); isLowered {
		return text, nil
	}
	return nil, err
}

func shapesOf(inputs []*tensors.Tensor) []shapes.Shape {
	return xslices.Map(inputs, (*tensors.Tensor).Shape)
}

// Executable is a program for inputs of certain shapes, on all devices of a set. It may still be compiling.
type Executable struct {
	graphs []func() (*graph.Graph, error) // for each device; those of one client share theirs
	ready  func() error
}

// newExecutable compiles nothing yet. The first client compiles, and the others then load
// its result from the cache of programs.
func (s *Set) newExecutable(p Program, inputs []shapes.Shape) *Executable {
	e := &Executable{}
	ofClient := map[compute.Backend]func() (*graph.Graph, error){}
	for _, d := range s.all {
		if ofClient[d.builder] == nil {
			ofClient[d.builder] = sync.OnceValues(func() (*graph.Graph, error) { return p.compileFor(d.builder, inputs) })
		}
		e.graphs = append(e.graphs, ofClient[d.builder])
	}
	// Loading takes as long as a small epoch. Nearly every run uses a second core, so there it counts as compiling.
	e.ready = sync.OnceValue(func() error {
		for _, compile := range e.graphs[:min(2, len(e.graphs))] {
			if _, err := compile(); err != nil {
				return err
			}
		}
		return nil
	})
	return e
}

// Run moves the inputs to a device, if they are on the host, and runs the program there.
func (e *Executable) Run(d Device, inputs []*tensors.Tensor) (outputs []*tensors.Tensor, err error) {
	g, err := e.graphs[d.Index]()
	if err != nil {
		return nil, err
	}
	buffers := make([]compute.Buffer, len(inputs))
	for i, t := range inputs {
		buffers[i], err = d.Upload(t)
		if err != nil {
			return nil, err
		}
	}
	donated := make([]bool, len(buffers)) // none
	err = exceptions.TryCatch[error](func() { outputs = g.RunWithBuffers(buffers, donated, d.number) })
	runtime.KeepAlive(inputs)
	return outputs, err
}
