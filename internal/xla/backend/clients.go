package backend

import (
	"os"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"

	"github.com/grwnn/grwnn/internal/xla/programs"
)

// poolSize is the variable from which a new client takes the number of its threads.
const poolSize = "PJRT_NPROC"

// openClients opens a plugin once for each core.
//
// One client of XLA's plugin hands the operations of all its devices to one pool of threads. Programs that
// run side by side then keep changing cores, and lose their caches. So here each core gets a client of
// its own, with a pool of one thread. They load their programs from the cache.
//
// This sets a variable of the environment, so it is done at the start, before XLA has threads at work that might read it.
func openClients(config string, cores int) (clients []compute.Backend, err error) {
	if own, isSet := os.LookupEnv(poolSize); isSet {
		defer func() { _ = os.Setenv(poolSize, own) }()
	} else {
		defer func() { _ = os.Unsetenv(poolSize) }()
	}
	if err := os.Setenv(poolSize, "1"); err != nil {
		return nil, err
	}
	for range cores {
		client, err := guarded(func() (compute.Backend, error) {
			return xla.NewWithOptions(config, pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
		})
		if err != nil {
			return nil, err
		}
		if err := programs.Keep(client, ""); err != nil {
			return nil, err
		}
		clients = append(clients, client)
	}
	return clients, nil
}
