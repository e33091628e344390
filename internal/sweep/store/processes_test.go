package store

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTwoWritersAndAKillLeaveEveryRecordWhole(t *testing.T) {
	record := strings.Repeat("a long record ", 20_000)
	if dir := os.Getenv("GRWNN_TEST_WRITE_TO"); dir != "" {
		for {
			Must(0, Store{Dir: dir}.Put("key", record))(t)
		}
	}
	for range 5 {
		s := Store{Dir: t.TempDir(), BuiltIn: newBuiltIn(fstest.MapFS{})}
		whole := func() bool {
			var got string
			found := Must(s.Get(RecordFile{}, "key", &got))(t)
			if found && got != record {
				t.Fatal("a record of", len(got), "bytes")
			}
			return found
		}
		var writers []*exec.Cmd
		for range 2 {
			writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
			writer.Env = append(os.Environ(), "GRWNN_TEST_WRITE_TO="+s.Dir)
			Must(0, writer.Start())(t)
			writers = append(writers, writer)
		}
		for reads, start := 0, time.Now(); reads < 30; {
			if whole() {
				reads++
			} else if time.Since(start) > time.Minute {
				t.Fatal("nothing is written")
			}
		}
		for _, writer := range writers {
			_ = writer.Process.Kill()
			if err := writer.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
				t.Error("a writer ended by itself:", err)
			}
		}
		if !whole() {
			t.Error("the record is gone")
		}
	}
}
