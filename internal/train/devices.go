package train

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"golang.org/x/sync/errgroup"
)

// A device runs one program at a time, and on a CPU each core is a device. Every training occupies
// one, and borrows the idle ones for the parts of a step. So a single run uses all cores, and the
// runs of a sweep get one each.
var devices = struct {
	sync.Mutex
	users map[backends.Backend][]int
}{users: map[backends.Backend][]int{}}

// claim takes the device with the fewest users, unless that has some and it must be idle.
func claim(backend backends.Backend, idle bool) (device backends.DeviceNum, claimed bool) {
	devices.Lock()
	defer devices.Unlock()
	if devices.users[backend] == nil {
		devices.users[backend] = make([]int, backend.NumDevices())
	}
	users := devices.users[backend]
	at := slices.Index(users, slices.Min(users))
	if idle && users[at] > 0 {
		return 0, false
	}
	users[at]++
	return backends.DeviceNum(at), true
}

func release(backend backends.Backend, device backends.DeviceNum) {
	devices.Lock()
	defer devices.Unlock()
	devices.users[backend][device]--
}

// occupy gives the scorer a device of its own until leave is called. Calls may nest.
func (s *Scorer) occupy() (leave func()) {
	if s.occupied {
		return func() {}
	}
	s.home, _ = claim(s.Backend, false)
	s.occupied = true
	return func() {
		s.occupied = false
		release(s.Backend, s.home)
	}
}

// runEach runs a program once for each part, on the common inputs and then the part's, which it frees.
// The results are on the scorer's own device.
func (s *Scorer) runEach(p program, common []*tensors.Tensor, parts [][]*tensors.Tensor) (results [][]*tensors.Tensor, err error) {
	compilations, graphs := make([]*compilation, len(parts)), make([]*graph.Graph, len(parts))
	for i, part := range parts {
		compilations[i] = s.begin(p, slices.Concat(common, part))
	}
	for i, c := range compilations {
		if graphs[i], err = s.await(c); err != nil {
			return nil, err
		}
	}

	results = make([][]*tensors.Tensor, len(parts))
	var taken atomic.Int64
	work := func(device backends.DeviceNum, common []*tensors.Tensor) (err error) {
		for i := taken.Add(1) - 1; err == nil && int(i) < len(parts); i = taken.Add(1) - 1 {
			results[i], err = execute(graphs[i], device, slices.Concat(common, parts[i]))
			free(parts[i]...)
			if there := results[i]; err == nil && device != s.home {
				results[i], err = s.copies(there, device, s.home)
				free(there...)
			}
		}
		return err
	}
	var helpers errgroup.Group
	for range len(parts) - 1 {
		device, claimed := claim(s.Backend, true)
		if !claimed {
			break
		}
		helpers.Go(func() error {
			defer release(s.Backend, device)
			copies, err := s.copies(common, s.home, device)
			defer free(copies...)
			if err != nil {
				return err
			}
			return work(device, copies)
		})
	}
	return results, cmp.Or(work(s.home, common), helpers.Wait())
}

func (s *Scorer) copies(originals []*tensors.Tensor, from, to backends.DeviceNum) (copies []*tensors.Tensor, err error) {
	for _, t := range originals {
		buffer, err := t.Buffer(s.Backend, from)
		if err == nil {
			buffer, err = copyBuffer(s.Backend, buffer, t.Shape(), to)
		}
		if err == nil {
			t, err = tensors.FromBuffer(s.Backend, buffer)
		}
		if err != nil {
			return copies, err
		}
		copies = append(copies, t)
	}
	return copies, nil
}

// copyBuffer copies host memory itself. PJRT would wake another thread for it, which takes longer.
func copyBuffer(backend backends.Backend, buffer backends.Buffer, shape shapes.Shape, to backends.DeviceNum) (backends.Buffer, error) {
	if !backend.HasSharedBuffers() {
		return backend.BufferCopyToDevice(buffer, to)
	}
	source, err := backend.BufferData(buffer)
	if err != nil {
		return nil, err
	}
	copied, target, err := backend.NewSharedBuffer(to, shape)
	if err == nil {
		reflect.Copy(reflect.ValueOf(target), reflect.ValueOf(source))
	}
	return copied, err
}
