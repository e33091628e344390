package grwnn_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
)

var interruptible = grwnn.Settings{HiddenGraphs: 8, Epochs: 60, Patience: 2, LearningRate: 0.02}

func checkpointAlways(t *testing.T) {
	usual := train.CheckpointEvery
	t.Cleanup(func() { train.CheckpointEvery = usual })
	train.CheckpointEvery = 0
}

func checkpointFiles(t *testing.T) []string {
	return Must(filepath.Glob(filepath.Join(os.Getenv("GRWNN_CACHE"), "checkpoints", "*.gob")))(t)
}

func TestAKilledTrainingGoesOnAndEndsAsItWouldHave(t *testing.T) {
	if os.Getenv("GRWNN_TEST_VICTIM") != "" {
		checkpointAlways(t)
		Must(grwnn.Fit(t.Context(), mutag, fold, interruptible, func(m *grwnn.Model) {
			if fmt.Println("epoch", len(m.Report.Epochs)); len(m.Report.Epochs) == interruptible.Epochs {
				time.Sleep(time.Minute) // the kill is late
			}
		}))(t)
	}
	EmptyCache(t)
	whole := fit(t, fold, interruptible)
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	victim.Env = append(os.Environ(), "GRWNN_TEST_VICTIM=1")
	lines := bufio.NewScanner(Must(victim.StdoutPipe())(t))
	Must(0, victim.Start())(t)
	for lines.Scan() && lines.Text() != "epoch 20" {
		continue
	}
	Must(0, victim.Process.Kill())(t)
	if err := victim.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatal(err)
	}
	resumed := fit(t, fold, interruptible)
	if r := resumed.Report; r.Resumed < 20 || r.Best != whole.Report.Best || r.Test.Loss != whole.Report.Test.Loss || !slices.Equal(losses(resumed), losses(whole)) {
		t.Errorf("resumed after %d epochs:\n%v\nwant\n%v", r.Resumed, losses(resumed), losses(whole))
	}
	if left := checkpointFiles(t); len(left) > 0 {
		t.Error(left)
	}
}

func TestADamagedCheckpointIsPassedOver(t *testing.T) {
	EmptyCache(t)
	checkpointAlways(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, _ = grwnn.Fit(ctx, mutag, fold, interruptible, func(m *grwnn.Model) {
		if len(m.Report.Epochs) == 3 {
			cancel()
		}
	})
	text := Must(os.ReadFile(checkpointFiles(t)[0]))(t)
	text[len(text)/2]++
	Must(0, os.WriteFile(checkpointFiles(t)[0], text, 0o644))(t)
	if r := fit(t, fold, interruptible).Report; r.Resumed != 0 || len(r.Epochs) != interruptible.Epochs {
		t.Error(r.Resumed, len(r.Epochs))
	}
}
