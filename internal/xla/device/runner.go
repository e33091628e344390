package device

import (
	"strconv"
	"time"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/grwnn/grwnn/internal/xla/vmap"
)

// Runner runs the programs of one training or one prediction. It is for one goroutine.
type Runner struct {
	Devices *Set
	// Home is the device on which results arrive. It is set while the runner occupies one.
	Home Device
	// Compiling is the time that it has waited for the compiler.
	Compiling time.Duration

	occupied bool
	held     map[executableKey]*Executable
}

type executableKey struct {
	devices *Set
	name    string
	program any
	vmap    vmap.Plan
	shapes  string
}

// sharedExecutables bounds the memory of a search over many architectures, since each takes megabytes.
const sharedExecutables = 64

// shared has the executables that runners asked for last, for the other trainings of the process. A runner
// also holds those that it uses, so none is compiled twice for it. The collector frees the rest.
var shared, _ = lru.New[executableKey, *Executable](sharedExecutables) // it fails only for a size below 1

// Occupy gives the runner a home until leave is called. Calls may nest.
func (r *Runner) Occupy() (leave func()) {
	if r.occupied {
		return func() {}
	}
	r.Home, _ = r.Devices.claim(false)
	r.occupied = true
	return func() {
		r.occupied = false
		r.Devices.release(r.Home)
	}
}

// Compile starts to compile a program for the shapes of the inputs, unless that has begun. Await waits for it.
func (r *Runner) Compile(p Program, inputs []*tensors.Tensor) *Executable {
	return r.CompileFor(p, shapesOf(inputs))
}

// CompileFor is Compile, given only the shapes.
func (r *Runner) CompileFor(p Program, inputs []shapes.Shape) *Executable {
	key := executableKey{r.Devices, p.Name, p.Key, p.Vmap, dimensionsOf(inputs)}
	if e, isHeld := r.held[key]; isHeld {
		return e
	}
	e := r.Devices.newExecutable(p, inputs)
	if earlier, begun, _ := shared.PeekOrAdd(key, e); begun {
		e = earlier
		shared.Add(key, e) // makes it the newest
	}
	go func() { _ = e.ready() }() // Await reports an error
	if r.held == nil {
		r.held = map[executableKey]*Executable{}
	}
	r.held[key] = e
	return e
}

// Trace builds a computation on inputs of these shapes, only to look at it. That counts as compiling.
func (r *Runner) Trace(inputs []shapes.Shape, look func(inputs []*graph.Node)) error {
	start, g := time.Now(), graph.NewGraph(r.Devices.At(0).builder, "trace")
	defer func() { r.Compiling += time.Since(start) }()
	defer g.Finalize()
	return buildOn(g, inputs, look)
}

// dimensionsOf runs in every step, and so does without fmt.
func dimensionsOf(inputs []shapes.Shape) string {
	var text []byte
	for _, shape := range inputs {
		for _, d := range shape.Dimensions {
			text = append(strconv.AppendInt(text, int64(d), 10), ' ')
		}
	}
	return string(text)
}

// Await waits until the executables are compiled, and counts that time.
func (r *Runner) Await(executables ...*Executable) error {
	start := time.Now()
	defer func() { r.Compiling += time.Since(start) }()
	for _, e := range executables {
		if err := e.ready(); err != nil {
			return err
		}
	}
	return nil
}

// Run compiles a program if need be, and runs it on a device.
func (r *Runner) Run(d Device, p Program, inputs ...*tensors.Tensor) ([]*tensors.Tensor, error) {
	e := r.Compile(p, inputs)
	if err := r.Await(e); err != nil {
		return nil, err
	}
	return e.Run(d, inputs)
}
