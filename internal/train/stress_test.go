//go:build stress

package train_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"
	"golang.org/x/sync/errgroup"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/inside"
)

// These tests are for a memory checker. CONTRIBUTING.md has the commands.

var stressClients = flag.Int("clients", 8, "the number of clients of XLA's CPU plugin")

// manyClients opens clients that have no cache of programs, so that each compiles for itself. Meanwhile the
// collector runs all the time, and frees whatever is not held.
func manyClients(t *testing.T) (clients []compute.Backend) {
	plugin := Must(inside.Connect(XLA(t)))(t).Client.Plugin().Path()
	t.Setenv("PJRT_NPROC", "1")
	for range *stressClients {
		clients = append(clients, Must(xla.NewWithOptions(plugin+",shared_buffers", pjrt.NamedValuesMap{"cpu_device_count": int64(1)}))(t))
	}
	go func() {
		for t.Context().Err() == nil {
			runtime.GC()
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return clients
}

// Three trainings borrow each other's idle clients, which compile side by side while others run.
func TestStressOfTrainingsOnManyClients(t *testing.T) {
	clients := manyClients(t)
	devices := device.OfClients(clients)
	var all errgroup.Group
	for _, mode := range []step.Mode{step.MicroBatches{}, step.Stages{}, step.WholeBatch{}} {
		model, packer := mutag(t, false)
		model.BatchNorm, model.Dropout = mode == step.Stages{}, 0.3
		if mode != (step.WholeBatch{}) {
			packer = packer.InMicroBatches(128)
		}
		run := training(t, model, step.Plan{Mode: mode, Packer: packer, Devices: devices})
		run.Epochs = 30
		all.Go(func() error {
			end, err := run.Run(t.Context(), run.Start())
			if first, last := end.Epochs[:min(1, len(end.Epochs))].Last(), end.Epochs.Last(); err == nil && !(last.Loss < first.Loss) {
				return fmt.Errorf("%T: the loss went from %v to %v", mode, first.Loss, last.Loss)
			}
			return err
		})
	}
	Must(0, all.Wait())(t)
}
