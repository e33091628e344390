package backend

import (
	"errors"
	"os"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"

	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/programs"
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
	usual        compute.Backend // has a device for each of the same cores
}

type lane struct {
	*xla.Backend
	client *pjrt.Client
}

// poolSize is the variable from which a new client takes the number of its threads.
const poolSize = "PJRT_NPROC"

// openLanes opens a plugin once for each device of the usual backend. That sets a variable of the environment,
// so it is done at the start, before XLA has threads at work that might read it.
func openLanes(config string, usual compute.Backend) (compute.Backend, error) {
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
		connection, err := inside.Connect(b)
		if err := errors.Join(err, programs.Keep(b, "")); err != nil {
			return nil, err
		}
		all[i] = lane{b, connection.Client}
	}
	return &lanes{all[0].Backend, all, usual}, nil
}

// SameCoresAs returns the backend whose devices compete with these.
func (l *lanes) SameCoresAs() compute.Backend { return l.usual }

func (l *lanes) NumDevices() int { return len(l.all) }

func (l *lanes) DeviceDescription(device compute.DeviceNum) string {
	return l.all[device].DeviceDescription(0)
}

func (l *lanes) Finalize() {
	for _, each := range l.all {
		each.Finalize()
	}
}
