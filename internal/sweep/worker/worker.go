// Package worker trains in child processes that have cores of their own.
//
// Trainings that share a process keep changing cores and losing their caches, and those with whole batches
// also share one pool of XLA's threads. A process of its own spares a training that, at the price of
// loading or compiling its programs for itself.
package worker

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

const argument = "--worker"

// Main turns a process that Start began into a worker, and does not return there. A program that has
// workers calls it first of all.
func Main() {
	if len(os.Args) != 2 || os.Args[1] != argument {
		canStart = true
		return
	}
	signal.Ignore(os.Interrupt) // a terminal sends it to the parent too, which then ends its workers
	if err := serve(context.Background(), os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "grwnn: worker:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// canStart is set by Main.
var canStart bool

// CanStart tells whether this program has called Main. Only then does it become a worker when Start runs it again.
func CanStart() bool { return canStart }

// Watch is called after each epoch with the number that are done, and how many of those a checkpoint held.
type Watch func(done, resumed int)

// Trained is what a record keeps of a model.
type Trained struct {
	Settings grwnn.Settings
	Report   grwnn.Report
}

// Trainer trains on one dataset, one model at a time.
type Trainer interface {
	Train(ctx context.Context, fold data.Fold, settings grwnn.Settings, watch Watch) (Trained, error)
	// Pause is called before a wait that may be long, and resume after it.
	Pause() (resume func())
	// Close is called when there is nothing more to train.
	Close()
}

// Here is the Trainer of this process.
type Here struct {
	Dataset *data.Dataset
	// Group is nil unless the runs are vmapped.
	Group *step.Group
}

// Train calls grwnn.Fit.
func (h Here) Train(ctx context.Context, fold data.Fold, settings grwnn.Settings, watch Watch) (Trained, error) {
	onEpoch := func(m *grwnn.Model) {
		if done := len(m.Report.Epochs); done > 0 {
			watch(done, m.Report.Resumed)
		}
	}
	model, err := grwnn.Trainer{Watch: onEpoch, Group: h.Group}.Fit(ctx, h.Dataset, fold, settings)
	if err != nil && !errors.Is(err, grwnn.ErrDiverged) { // Figure 1b shows such a training, and its report tells
		return Trained{}, err
	}
	return Trained{model.Settings, model.Report}, nil
}

// Pause lets the group go on without this member, if the wait takes over a second. Another process may hold the
// run that it waits for, and be waiting itself for one of the group's.
func (h Here) Pause() (resume func()) {
	if h.Group == nil {
		return func() {}
	}
	away := time.AfterFunc(time.Second, h.Group.Leave)
	return func() {
		if !away.Stop() {
			h.Group.Return()
		}
	}
}

// Close leaves the group.
func (h Here) Close() {
	if h.Group != nil {
		h.Group.Leave()
	}
}

// A worker reads a dataset and then requests. To each it replies after every epoch, and last with
// either Trained or Failure.
type (
	request struct {
		Fold     data.Fold
		Settings grwnn.Settings
		Afresh   bool
	}
	reply struct {
		Done, Resumed int
		Trained       *Trained
		Failure       string
	}
)

// Process is a Trainer in a child process.
type Process struct {
	child    *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
}

// Start starts the i-th of count workers, which divide the cores among them. The caller must Close it.
func Start(d *data.Dataset, i, count int) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	from, to := i*backend.Cores/count, (i+1)*backend.Cores/count
	child := exec.Command(self, argument)
	child.Stderr = os.Stderr
	child.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", to-from), fmt.Sprint("PJRT_NPROC=", to-from),
		"GOMLX_BACKEND="+cmp.Or(os.Getenv("GOMLX_BACKEND"), backend.CPU)) // a GPU that failed here is not tried again
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := startOn(child, from, to); err != nil {
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	p := &Process{child, gob.NewEncoder(in), gob.NewDecoder(out)}
	if err := p.requests.Encode(d); err != nil {
		return nil, p.lost(err)
	}
	return p, nil
}

// Train has the worker train. If ctx ends, so does the worker.
func (p *Process) Train(ctx context.Context, fold data.Fold, settings grwnn.Settings, watch Watch) (Trained, error) {
	defer context.AfterFunc(ctx, func() { _ = p.child.Process.Kill() })()
	err := p.requests.Encode(request{fold, settings, train.IsAfresh(ctx)})
	for err == nil {
		var r reply
		switch err = p.replies.Decode(&r); {
		case err != nil:
		case r.Trained != nil:
			return *r.Trained, nil
		case r.Failure != "":
			return Trained{}, errors.New(r.Failure)
		default:
			watch(r.Done, r.Resumed)
		}
	}
	if ctx.Err() != nil {
		return Trained{}, ctx.Err()
	}
	return Trained{}, p.lost(err)
}

// Pause does nothing, since nobody waits for a process.
func (p *Process) Pause() (resume func()) { return func() {} }

func (p *Process) lost(cause error) error {
	p.Close()
	return fmt.Errorf("a worker ended early (%v): %w", p.child.ProcessState, cause)
}

// Close ends the worker. What it was training goes on from its checkpoint when next asked for.
func (p *Process) Close() {
	_, _ = p.child.Process.Kill(), p.child.Wait() // they fail if it has ended, or report the kill
}

// serve is the worker's side. It returns when in ends, or when a reply finds no reader, so a worker
// outlives a killed parent by an epoch at most.
func serve(ctx context.Context, in io.Reader, out io.Writer) error {
	requests, replies, here := gob.NewDecoder(in), gob.NewEncoder(out), Here{Dataset: &data.Dataset{}}
	if err := requests.Decode(here.Dataset); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	send := func(r reply) {
		if err := replies.Encode(r); err != nil {
			stop(err)
		}
	}
	for ctx.Err() == nil {
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		training := ctx
		if r.Afresh {
			training = train.Afresh(ctx)
		}
		trained, err := here.Train(training, r.Fold, r.Settings, func(done, resumed int) { send(reply{Done: done, Resumed: resumed}) })
		if err != nil {
			send(reply{Failure: err.Error()})
		} else {
			send(reply{Trained: &trained})
		}
	}
	return context.Cause(ctx)
}
