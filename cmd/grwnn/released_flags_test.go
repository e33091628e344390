package main

import (
	"os"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// Each line of the file is a command of the first release with all of its flags, and a value that each took.
// With --help the flags are parsed, and nothing is run.
func TestTheReleasedCommandsStillTakeTheirFlags(t *testing.T) {
	accepts := func(line string) (bool, string) {
		command, _, _ := strings.Cut(line, " --")
		var out strings.Builder
		status := run(t.Context(), append(strings.Fields(line)[1:], "--help"), &out, &out)
		return status == 0 && strings.Contains(out.String(), "Usage:\n  "+command+" "), out.String()
	}
	for line := range strings.SplitSeq(strings.TrimSpace(string(Must(os.ReadFile("testdata/released-flags.txt"))(t))), "\n") {
		if accepted, output := accepts(line); !accepted {
			t.Errorf("%s\n%s", line, output)
		}
	}
	for _, line := range []string{"grwnn train --gone", "grwnn train --epochs=x", "grwnn runs gone"} {
		if accepted, _ := accepts(line); accepted {
			t.Errorf("this test would not notice a fault such as %q", line)
		}
	}
}
