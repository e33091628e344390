package device

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/gomlx/gomlx/core/tensors"
)

// Pool is a runner's home and the idle devices that it has borrowed.
type Pool struct {
	devices *Set
	members []Member // the home is the first
}

// Member is one device of a pool, with its copies of the inputs that all jobs have in common.
type Member struct {
	Device
	home   Device
	Common []*tensors.Tensor
}

// Borrow returns a pool for so many jobs. It must be released.
func (r *Runner) Borrow(jobs int, common []*tensors.Tensor) (*Pool, error) {
	p := &Pool{r.Devices, []Member{{r.Home, r.Home, common}}}
	for len(p.members) < jobs {
		idle, claimed := r.Devices.claim(true)
		if !claimed {
			break
		}
		copies, err := r.Home.copyTo(idle, common)
		p.members = append(p.members, Member{idle, r.Home, copies})
		if err != nil {
			p.Release()
			return nil, err
		}
	}
	return p, nil
}

// Release gives the borrowed devices back.
func (p *Pool) Release() {
	for _, m := range p.members[1:] {
		Free(m.Common...)
		p.devices.release(m.Device)
	}
}

// Each calls work once for each member, all at the same time.
func (p *Pool) Each(work func(m Member) error) (err error) {
	helperOf := func(m Member) *helper { return p.devices.usage.helpers[m.Index]() }
	for _, m := range p.members[1:] {
		helperOf(m).begin(func() error { return work(m) })
	}
	// Also after a panic, no helper may keep a result for its next pool.
	defer func() {
		for _, m := range p.members[1:] {
			err = cmp.Or(err, helperOf(m).wait())
		}
	}()
	return work(p.members[0])
}

// Deal gives each job to whichever member is free first, and returns their results. If one fails, it frees the others'.
func (p *Pool) Deal(jobs int, work func(m Member, job int) ([]*tensors.Tensor, error)) ([][]*tensors.Tensor, error) {
	var taken atomic.Int64
	next := func() int { return int(taken.Add(1) - 1) }
	results := make([][]*tensors.Tensor, jobs)
	err := p.Each(func(m Member) (err error) {
		for job := next(); job < jobs && err == nil; job = next() {
			results[job], err = work(m, job)
		}
		return err
	})
	if err != nil {
		Free(slices.Concat(results...)...)
		return nil, err
	}
	return results, nil
}

// Run runs a program on the common inputs and then a job's own. The results stay on the member's device.
func (m Member) Run(e *Executable, own []*tensors.Tensor) ([]*tensors.Tensor, error) {
	return e.Run(m.Device, slices.Concat(m.Common, own))
}

// RunAndSendHome is Run with the results on the runner's home.
func (m Member) RunAndSendHome(e *Executable, own []*tensors.Tensor) ([]*tensors.Tensor, error) {
	results, err := m.Run(e, own)
	if err != nil || m.Index == m.home.Index {
		return results, err
	}
	defer Free(results...)
	return m.copyTo(m.home, results)
}
