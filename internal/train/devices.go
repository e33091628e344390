package train

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// A device runs one program at a time, and on a CPU each core is a device. Every training occupies
// one, and borrows the idle ones for the parts of a step. So a single run uses all cores, and the
// runs of a sweep get one each.
var devices = struct {
	sync.Mutex
	users   map[compute.Backend][]int
	helpers map[compute.Backend][]func() *helper // each starts when its device is first borrowed
}{users: map[compute.Backend][]int{}, helpers: map[compute.Backend][]func() *helper{}}

// coresOf returns the backend under which the users of a backend's devices are counted.
func coresOf(backend compute.Backend) compute.Backend {
	if twin, ok := backend.(interface{ SameCoresAs() compute.Backend }); ok {
		return twin.SameCoresAs()
	}
	return backend
}

// claim takes the device with the fewest users, unless that has some and it must be idle.
func claim(backend compute.Backend, idle bool) (device compute.DeviceNum, claimed bool) {
	devices.Lock()
	defer devices.Unlock()
	backend = coresOf(backend)
	if devices.users[backend] == nil {
		devices.users[backend] = make([]int, backend.NumDevices())
		for range backend.NumDevices() {
			devices.helpers[backend] = append(devices.helpers[backend], sync.OnceValue(newHelper))
		}
	}
	users := devices.users[backend]
	at := slices.Index(users, slices.Min(users))
	if idle && users[at] > 0 {
		return 0, false
	}
	users[at]++
	return compute.DeviceNum(at), true
}

func release(backend compute.Backend, device compute.DeviceNum) {
	devices.Lock()
	defer devices.Unlock()
	devices.users[coresOf(backend)][device]--
}

func helperOf(backend compute.Backend, device compute.DeviceNum) *helper {
	devices.Lock()
	defer devices.Unlock()
	return devices.helpers[coresOf(backend)][device]()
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

// crew is the scorer's own device and the idle ones that it has borrowed.
type crew struct {
	*Scorer
	members []member // the scorer's own is the first
}

// member is one device of a crew, with its copies of the inputs that all parts have in common.
type member struct {
	device compute.DeviceNum
	common []*tensors.Tensor
}

// borrow returns a crew for so many parts. It must be dismissed, also after an error.
func (s *Scorer) borrow(parts int, common []*tensors.Tensor) (*crew, error) {
	c := &crew{s, []member{{s.home, common}}}
	for len(c.members) < parts {
		device, claimed := claim(s.Backend, true)
		if !claimed {
			break
		}
		copies, err := s.copies(common, s.home, device)
		c.members = append(c.members, member{device, copies})
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c *crew) dismiss() {
	for _, m := range c.members[1:] {
		free(m.common...)
		release(c.Backend, m.device)
	}
}

// each calls work once for each member, all at the same time.
func (c *crew) each(work func(m member) error) (err error) {
	for _, m := range c.members[1:] {
		helperOf(c.Backend, m.device).begin(func() error { return work(m) })
	}
	// Also after a panic, no helper may keep a result for its next crew.
	defer func() {
		for _, m := range c.members[1:] {
			err = cmp.Or(err, helperOf(c.Backend, m.device).wait())
		}
	}()
	return work(c.members[0])
}

// deal calls work once for each of so many parts, on whichever device is free first.
func (c *crew) deal(parts int, work func(m member, part int) error) error {
	var taken atomic.Int64
	return c.each(func(m member) error {
		for part := int(taken.Add(1) - 1); part < parts; part = int(taken.Add(1) - 1) {
			if err := work(m, part); err != nil {
				return err
			}
		}
		return nil
	})
}

// finish runs a graph on a device's common inputs and then a part's. The results are on the scorer's own device.
func (c *crew) finish(g *graph.Graph, m member, part []*tensors.Tensor) ([]*tensors.Tensor, error) {
	results, err := execute(g, m.device, slices.Concat(m.common, part))
	if err != nil || m.device == c.home {
		return results, err
	}
	defer free(results...)
	return c.copies(results, m.device, c.home)
}

// runEach runs a program once for each part, on the common inputs and then the part's, which it frees.
// The results are on the scorer's own device.
func (s *Scorer) runEach(p program, common []*tensors.Tensor, parts [][]*tensors.Tensor) ([][]*tensors.Tensor, error) {
	graphs, err := s.compiled(p, common, parts)
	if err != nil {
		return nil, err
	}
	return s.dealOut(len(parts), common, func(c *crew, m member, i int) ([]*tensors.Tensor, error) {
		defer free(parts[i]...)
		return c.finish(graphs[i], m, parts[i])
	})
}

// dealOut borrows a crew for so many parts, and returns what work makes of each.
func (s *Scorer) dealOut(parts int, common []*tensors.Tensor, work func(c *crew, m member, part int) ([]*tensors.Tensor, error)) ([][]*tensors.Tensor, error) {
	c, err := s.borrow(parts, common)
	defer c.dismiss()
	if err != nil {
		return nil, err
	}
	results := make([][]*tensors.Tensor, parts)
	err = c.deal(parts, func(m member, i int) (err error) {
		results[i], err = work(c, m, i)
		return err
	})
	return unlessFailed(results, err)
}

// unlessFailed frees what the other parts have returned if one has failed.
func unlessFailed(results [][]*tensors.Tensor, err error) ([][]*tensors.Tensor, error) {
	if err != nil {
		free(slices.Concat(results...)...)
		return nil, err
	}
	return results, nil
}

func (s *Scorer) copies(originals []*tensors.Tensor, from, to compute.DeviceNum) (copies []*tensors.Tensor, err error) {
	for _, t := range originals {
		buffer, err := t.Buffer(s.Backend, from)
		if err == nil {
			buffer, err = copyBuffer(s.Backend, buffer, t.Shape(), to)
		}
		if err == nil {
			t, err = tensors.FromBuffer(buffer)
		}
		if err != nil {
			return copies, err
		}
		copies = append(copies, t)
	}
	return copies, nil
}

// copyBuffer copies host memory itself. PJRT would wake another thread for it, which takes longer.
func copyBuffer(backend compute.Backend, buffer compute.Buffer, shape shapes.Shape, to compute.DeviceNum) (compute.Buffer, error) {
	if !backend.HasSharedBuffers() {
		return buffer.CopyToDevice(to)
	}
	source, err := buffer.Data()
	if err != nil {
		return nil, err
	}
	copied, target, err := backend.NewSharedBuffer(to, shape)
	if err == nil {
		reflect.Copy(reflect.ValueOf(target), reflect.ValueOf(source))
	}
	return copied, err
}
