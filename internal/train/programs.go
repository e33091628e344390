package train

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/exceptions"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/grwnn/grwnn/internal/batch"
)

// program is a computation for inputs of any shape. Programs with equal keys are the same.
type program struct {
	key   any
	build func(in []*graph.Node) []*graph.Node
}

type programKey struct {
	backend compute.Backend
	format  batch.Format
	program any
	shapes  string
}

// sharedPrograms bounds the memory of a search over many architectures, since a program takes megabytes.
const sharedPrograms = 64

// shared has the programs that scorers asked for last, for the other trainings of the process. A scorer
// also holds those that it uses, so none is compiled twice for it. The collector frees the rest.
var shared, _ = lru.New[programKey, *compilation](sharedPrograms) // it fails only for a size below 1

type compilation struct {
	done  chan struct{}
	graph *graph.Graph
	err   error
}

// begin starts to compile a program for the shapes of the inputs, unless that has begun.
func (s *Scorer) begin(p program, inputs []*tensors.Tensor) *compilation {
	var dimensions []byte
	for _, t := range inputs {
		for _, d := range t.Shape().Dimensions {
			dimensions = append(strconv.AppendInt(dimensions, int64(d), 10), ' ')
		}
	}
	key := programKey{s.Backend, s.Packer.Format, p.key, string(dimensions)}
	if c, held := s.programs[key]; held {
		return c
	}
	c := &compilation{done: make(chan struct{})}
	if earlier, begun, _ := shared.PeekOrAdd(key, c); begun {
		c = earlier
		shared.Add(key, c) // makes it the newest
	} else {
		backend, inputShapes := s.Backend, xslices.Map(inputs, (*tensors.Tensor).Shape)
		go func() {
			defer close(c.done)
			c.graph, c.err = p.compile(backend, inputShapes)
		}()
	}
	if s.programs == nil {
		s.programs = map[programKey]*compilation{}
	}
	s.programs[key] = c
	return c
}

// await returns the compiled graph, and counts the time spent waiting for it.
func (s *Scorer) await(c *compilation) (*graph.Graph, error) {
	start := time.Now()
	<-c.done
	s.compiling += time.Since(start)
	return c.graph, c.err
}

// compiled returns the program's graph for the common inputs followed by each part's. They compile side by side.
func (s *Scorer) compiled(p program, common []*tensors.Tensor, parts [][]*tensors.Tensor) ([]*graph.Graph, error) {
	return s.awaitAll(xslices.Map(parts, func(part []*tensors.Tensor) *compilation { return s.begin(p, slices.Concat(common, part)) }))
}

func (s *Scorer) awaitAll(begun []*compilation) (graphs []*graph.Graph, err error) {
	for _, c := range begun {
		g, err := s.await(c)
		if err != nil {
			return nil, err
		}
		graphs = append(graphs, g)
	}
	return graphs, nil
}

// compile runs in a goroutine of its own, so it turns any panic of a user's architecture into an error.
func (p program) compile(backend compute.Backend, inputs []shapes.Shape) (g *graph.Graph, err error) {
	panicked := exceptions.Try(func() {
		outputs := p.trace(backend, inputs)
		g = outputs[0].Graph()
		if err := g.Compile(outputs...); err != nil {
			panic(err)
		}
	})
	if err, isError := panicked.(error); isError {
		return nil, err
	}
	if panicked != nil {
		return nil, fmt.Errorf("%v", panicked)
	}
	return g, nil
}

// trace builds the program in a new graph, and returns its outputs.
func (p program) trace(backend compute.Backend, inputs []shapes.Shape) []*graph.Node {
	if planned, repeats := p.key.(wholeStepsOf); repeats {
		backend, inputs = planned.On(backend), planned.OfOneStep(inputs)
	}
	g := graph.NewGraph(backend, fmt.Sprintf("%T", p.key))
	nodes := make([]*graph.Node, len(inputs))
	for i, shape := range inputs {
		nodes[i] = graph.Parameter(g, fmt.Sprint("input", i), shape)
	}
	return p.build(nodes)
}

// run runs a program on the scorer's own device.
func (s *Scorer) run(p program, inputs ...*tensors.Tensor) ([]*tensors.Tensor, error) {
	return s.runOn(s.home, p, inputs)
}

func (s *Scorer) runOn(device compute.DeviceNum, p program, inputs []*tensors.Tensor) ([]*tensors.Tensor, error) {
	g, err := s.await(s.begin(p, inputs))
	if err != nil {
		return nil, err
	}
	return execute(g, device, inputs)
}

// execute moves the inputs to a device, if they are not there, and runs a compiled graph.
func execute(g *graph.Graph, device compute.DeviceNum, inputs []*tensors.Tensor) (outputs []*tensors.Tensor, err error) {
	buffers := make([]compute.Buffer, len(inputs))
	for i, t := range inputs {
		if buffers[i], err = t.Buffer(bare(g.Backend()), device); err != nil {
			return nil, err
		}
	}
	err = exceptions.TryCatch[error](func() { outputs = g.RunWithBuffers(buffers, make([]bool, len(buffers)), device) })
	return outputs, err
}

func bare(b compute.Backend) compute.Backend {
	if wrapped, ok := b.(interface{ Unwrap() compute.Backend }); ok {
		return bare(wrapped.Unwrap())
	}
	return b
}

// free releases tensors at once, because Go's collector does not see device memory.
func free(all ...*tensors.Tensor) {
	for _, t := range all {
		_ = t.FinalizeAll() // it fails only if the backend is gone, and the memory with it
	}
}
