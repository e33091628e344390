// Package device compiles programs and runs them on the devices of a backend.
//
// A device runs one program at a time: it is a GPU, or one core of a CPU. Every training occupies one, through
// its [Runner], and borrows the idle ones as a [Pool] for the micro-batches of a step. So a single run uses all
// cores, and the runs of a sweep get one each.
package device

import (
	"reflect"
	"runtime"
	"slices"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Device is a GPU or a core.
type Device struct {
	// Index is its position in its Set.
	Index int

	builder compute.Backend // builds its programs
	owner   compute.Backend // owns its buffers: the builder, without any wrapper
	number  compute.DeviceNum
}

// Set is the devices of a backend.
type Set struct {
	all   []Device
	usage *usage
}

// usage counts the users of each device.
type usage struct {
	sync.Mutex
	users   []int
	helpers []func() *helper // each starts when its device is first borrowed
}

func newUsage(devices int) *usage {
	u := &usage{users: make([]int, devices)}
	for range devices {
		u.helpers = append(u.helpers, sync.OnceValue(newHelper))
	}
	return u
}

var sets sync.Map // from a compute.Backend to its *Set

// Of returns the devices of a backend.
func Of(b compute.Backend) *Set {
	owner := b
	if wrapper, isWrapped := b.(ops.AsGPU); isWrapped {
		owner = wrapper.Backend
	}
	all := make([]Device, b.NumDevices())
	for i := range all {
		all[i] = Device{Index: i, builder: b, owner: owner, number: compute.DeviceNum(i)}
	}
	known, _ := sets.LoadOrStore(b, &Set{all, newUsage(len(all))})
	return known.(*Set)
}

// OfClients returns a device for each core, given the client by which each is reached. They may be the same one.
func OfClients(clients []compute.Backend) *Set {
	s := &Set{usage: newUsage(len(clients))}
	for i, client := range clients {
		s.all = append(s.all, Device{Index: i, builder: client, owner: client})
	}
	return s
}

// WithClients is OfClients for the cores of this set. One that is busy in either set is busy in both.
func (s *Set) WithClients(clients []compute.Backend) *Set {
	return &Set{OfClients(clients).all, s.usage}
}

// Len counts the devices.
func (s *Set) Len() int { return len(s.all) }

// At returns the device with an index.
func (s *Set) At(index int) Device { return s.all[index] }

// AreGPUs tells whether they are.
func (s *Set) AreGPUs() bool { return ops.IsGPU(s.all[0].builder) }

// claim takes the device with the fewest users, unless that has some and it must be idle.
func (s *Set) claim(mustBeIdle bool) (d Device, claimed bool) {
	s.usage.Lock()
	defer s.usage.Unlock()
	users := s.usage.users
	index := slices.Index(users, slices.Min(users))
	if mustBeIdle && users[index] > 0 {
		return Device{}, false
	}
	users[index]++
	return s.all[index], true
}

func (s *Set) release(d Device) {
	s.usage.Lock()
	defer s.usage.Unlock()
	s.usage.users[d.Index]--
}

// Upload moves a tensor of the host to the device, unless it is there.
func (d Device) Upload(t *tensors.Tensor) (compute.Buffer, error) { return t.Buffer(d.owner, d.number) }

// copyTo returns copies on another device of tensors that are on this one.
func (d Device) copyTo(other Device, originals []*tensors.Tensor) (copies []*tensors.Tensor, err error) {
	for _, original := range originals {
		source, err := d.Upload(original)
		if err != nil {
			return copies, err
		}
		buffer, err := other.copyOf(source, original.Shape())
		if err != nil {
			return copies, err
		}
		copied, err := tensors.FromBuffer(buffer)
		if err != nil {
			return copies, err
		}
		copies = append(copies, copied)
	}
	return copies, nil
}

// copyOf copies host memory itself. PJRT would wake another thread for it, which takes longer.
func (d Device) copyOf(source compute.Buffer, shape shapes.Shape) (compute.Buffer, error) {
	if !d.owner.HasSharedBuffers() {
		return source.CopyToDevice(d.number)
	}
	from, err := source.Data()
	if err != nil {
		return nil, err
	}
	buffer, to, err := d.owner.NewSharedBuffer(d.number, shape)
	if err != nil {
		return nil, err
	}
	reflect.Copy(reflect.ValueOf(to), reflect.ValueOf(from))
	runtime.KeepAlive(source) // or the collector might free it during the copy
	return buffer, nil
}

// Free releases tensors at once, because Go's collector does not see device memory.
func Free(all ...*tensors.Tensor) {
	for _, t := range all {
		_ = t.FinalizeAll() // it fails only if the backend is gone, and the memory with it
	}
}
