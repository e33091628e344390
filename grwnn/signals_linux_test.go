package grwnn_test

import (
	"context"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// signalEveryThread does what a profiler does, with a signal that Go ignores.
func signalEveryThread(ctx context.Context) {
	for ctx.Err() == nil {
		threads, _ := os.ReadDir("/proc/self/task")
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			_ = syscall.Tgkill(os.Getpid(), id, syscall.SIGWINCH) // it may have ended
		}
		time.Sleep(200 * time.Microsecond)
	}
}

func TestSignalsDoNotDisturbATraining(t *testing.T) {
	losses := func() []float64 {
		m := Must(grwnn.Fit(t.Context(), mutag, fold, grwnn.Settings{Epochs: 150}, nil))(t)
		return m.Report.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.Loss })
	}
	want := losses()
	go signalEveryThread(t.Context())
	Near(t, "the losses", losses(), want, 0)
}
