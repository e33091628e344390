package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

var tiny = grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 3}

// started returns the first of two workers on MUTAG, and a fold.
func started(t *testing.T) (*Process, data.Fold) {
	EmptyCache(t)
	p := Must(Start(catalog.MUTAG(), 0, min(2, backend.Cores)))(t)
	t.Cleanup(p.Close)
	return p, Must(data.StratifiedFolds(catalog.MUTAG(), 10, 0))(t).All[1]
}

func ignore(int, int) {}

func TestAWorkerTrainsAsThisProcessDoes(t *testing.T) {
	p, fold := started(t)
	here, bad := Here{Dataset: catalog.MUTAG()}, grwnn.Settings{Model: "abacus"}
	_, want := here.Train(t.Context(), fold, bad, ignore)
	if _, err := p.Train(t.Context(), fold, bad, ignore); err == nil || err.Error() != want.Error() {
		t.Errorf("got %v, want %v", err, want)
	}

	var seen []int
	theirs := Must(p.Train(t.Context(), fold, tiny, func(done, _ int) { seen = append(seen, done) }))(t)
	ours := Must(here.Train(t.Context(), fold, tiny, ignore))(t)
	for _, r := range []*grwnn.Report{&theirs.Report, &ours.Report} {
		r.Hardware, r.CompileSeconds = "", 0
		for i := range r.Epochs {
			r.Epochs[i].Seconds = 0
		}
	}
	if !reflect.DeepEqual(theirs, ours) || !slices.Equal(seen, []int{1, 2, 3}) {
		t.Errorf("after the epochs %v, got\n%+v, want\n%+v", seen, theirs, ours)
	}
}

func TestTheEndsOfAWorker(t *testing.T) {
	endless := tiny
	endless.Epochs = 1e6
	t.Run("cancelled", func(t *testing.T) {
		p, fold := started(t)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := p.Train(ctx, fold, endless, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("got the error %v, want %v", err, context.Canceled)
		}
	})
	t.Run("killed", func(t *testing.T) {
		p, fold := started(t)
		_, err := p.Train(t.Context(), fold, endless, func(int, int) { _ = p.child.Process.Kill() })
		if err == nil || !strings.Contains(err.Error(), "a worker ended early (signal: killed)") {
			t.Errorf("got the error %v, want one that names the signal", err)
		}
	})
}

func TestAWorkerStopsWhenNobodyListens(t *testing.T) {
	EmptyCache(t)
	var in bytes.Buffer
	requests, d, endless := gob.NewEncoder(&in), catalog.MUTAG(), tiny
	endless.Epochs = 1e6
	Must(0, errors.Join(requests.Encode(d), requests.Encode(request{Must(data.StratifiedFolds(d, 10, 0))(t).All[0], endless, false})))(t)
	parent, out := io.Pipe()
	parent.Close()
	if err := serve(t.Context(), &in, out); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got the error %v, want %v", err, io.ErrClosedPipe)
	}
}
