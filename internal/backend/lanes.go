package backend

import (
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/xla"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/support/xslices"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/programs"
)

// lanes is a backend on the CPU whose devices share no threads.
//
// One client of XLA's plugin hands the operations of all its devices to one pool of threads. Programs that
// run side by side then keep changing cores, and lose their caches. So here each device is a client of
// its own, with a pool of one thread. A program is compiled for the first, and the others load it from
// the cache of programs: the second at once, and the rest when they first run it.
//
// Several clients that compiled side by side have been seen to corrupt the heap, for a cause that is not known.
// Stress runs of these lanes under glibc's heap checks did not. After such a crash, GRWNN_PROGRAMS_MB=0 turns them off.
type lanes struct {
	*xla.Backend // the first lane, which builds the programs, and reads and frees any lane's buffers
	all          []lane
	usual        backends.Backend // has a device for each of the same cores
}

type lane struct {
	*xla.Backend
	client *pjrt.Client
}

// poolSize is the variable from which a new client takes the number of its threads.
const poolSize = "PJRT_NPROC"

// openLanes opens a plugin once for each device of the usual backend. That sets a variable of the environment,
// so it is done at the start, before XLA has threads at work that might read it.
func openLanes(config string, usual backends.Backend) (backends.Backend, error) {
	if own, isSet := os.LookupEnv(poolSize); isSet {
		defer func() { _ = os.Setenv(poolSize, own) }()
	} else {
		defer func() { _ = os.Unsetenv(poolSize) }()
	}
	if err := os.Setenv(poolSize, "1"); err != nil {
		return nil, err
	}
	all := make([]lane, usual.NumDevices())
	for i := range all {
		b, err := xla.NewWithOptions(config, pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
		if err != nil {
			return nil, err
		}
		connection, err := compat.Connect(b)
		if err := errors.Join(err, programs.Keep(b, "")); err != nil {
			return nil, err
		}
		all[i] = lane{b, connection.Client.(*pjrt.Client)}
	}
	return &lanes{all[0].Backend, all, usual}, nil
}

// SameCoresAs returns the backend whose devices compete with these.
func (l *lanes) SameCoresAs() backends.Backend { return l.usual }

func (l *lanes) NumDevices() int { return len(l.all) }

func (l *lanes) DeviceDescription(device backends.DeviceNum) string {
	return l.all[device].DeviceDescription(0)
}

func (l *lanes) Finalize() {
	for _, each := range l.all {
		each.Finalize()
	}
}

func (l *lanes) BufferDeviceNum(buffer backends.Buffer) (backends.DeviceNum, error) {
	device := slices.IndexFunc(l.all, func(each lane) bool { return each.client == buffer.(*pjrt.Buffer).Client() })
	if device < 0 {
		return 0, errors.New("the buffer belongs to another backend")
	}
	return backends.DeviceNum(device), nil
}

func (l *lanes) BufferFromFlatData(device backends.DeviceNum, flat any, shape shapes.Shape) (backends.Buffer, error) {
	return l.all[device].BufferFromFlatData(0, flat, shape)
}

func (l *lanes) NewSharedBuffer(device backends.DeviceNum, shape shapes.Shape) (backends.Buffer, any, error) {
	return l.all[device].NewSharedBuffer(0, shape)
}

func (l *lanes) BufferCopyToDevice(buffer backends.Buffer, device backends.DeviceNum) (backends.Buffer, error) {
	flat, dataErr := l.BufferData(buffer)
	shape, shapeErr := l.BufferShape(buffer)
	if err := errors.Join(dataErr, shapeErr); err != nil {
		return nil, err
	}
	return l.BufferFromFlatData(device, flat, shape)
}

func (l *lanes) Builder(name string) backends.Builder {
	return &lanesBuilder{l.Backend.Builder(name).(*xla.Builder), l.all[1:]}
}

type lanesBuilder struct {
	*xla.Builder // of the first lane
	others       []lane
}

func (b *lanesBuilder) Compile() (backends.Executable, error) {
	first, err := b.Builder.Compile()
	if err != nil {
		return nil, err
	}
	text, err := compat.Text(b.Builder)
	if err != nil {
		return nil, err
	}
	others := xslices.Map(b.others, func(other lane) loader {
		return sync.OnceValues(func() (*pjrt.LoadedExecutable, error) { return other.client.Compile().WithStableHLO(text).Done() })
	})
	// Loading takes as long as a small epoch. Nearly every run uses the second lane, so there it counts as compiling.
	if _, err := others[0](); err != nil {
		return nil, err
	}
	return &lanesProgram{first, others}, nil
}

// loader returns one lane's copy of a program. The collector frees it with the program.
type loader func() (*pjrt.LoadedExecutable, error)

type lanesProgram struct {
	backends.Executable // of the first lane
	others              []loader
}

func (p *lanesProgram) Execute(inputs []backends.Buffer, donate []bool, device backends.DeviceNum) ([]backends.Buffer, error) {
	if device == 0 {
		return p.Executable.Execute(inputs, donate, 0)
	}
	loaded, err := p.others[device-1]()
	if err != nil {
		return nil, err
	}
	call := loaded.Execute(xslices.Map(inputs, func(b backends.Buffer) *pjrt.Buffer { return b.(*pjrt.Buffer) })...)
	if len(donate) > 0 {
		call = call.SetDonate(donate)
	}
	outputs, err := call.Done()
	return xslices.Map(outputs, func(b *pjrt.Buffer) backends.Buffer { return b }), err
}
