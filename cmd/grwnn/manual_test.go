package main

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

var (
	// A command of the manual may follow variables or GNU parallel, and ends at a comment, a pipe or a redirection.
	fullCommand = regexp.MustCompile(`(?m)^ *(?:\w+=\S+ |.*\| parallel )*(?:grwnn|go run \./cmd/grwnn) ([^#|>\n]+)`)
	// In a table or a sentence it may lack the program's name.
	shortCommand = regexp.MustCompile(`^(?:lab|setup|doctor|reproduce|runs|info|kernel|train|cv|predict|embed|explain|bench|export) [^|>]+`)
	placeholders = strings.NewReplacer("SOURCE", "MUTAG", "FILE", "model.grwnn", "{}", "1", "$JOB_COMPLETION_INDEX", "1", "…", "", "[", "", "]", "")
)

// commandsOfTheManual returns each command once, without the program's name and with its placeholders filled.
func commandsOfTheManual(t *testing.T) (lines []string) {
	for _, page := range Manual(t, "../..") {
		for _, code := range slices.Concat(page.Blocks("sh"), page.Spans()) {
			for _, found := range fullCommand.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", ""), -1) {
				lines = append(lines, found[1])
			}
		}
		for _, span := range page.Spans() {
			if !strings.HasPrefix(span, "export GO") { // that one is the shell's
				lines = append(lines, shortCommand.FindString(span))
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(placeholders.Replace(line)), " ")
	}
	slices.Sort(lines)
	lines = slices.DeleteFunc(slices.Compact(lines), func(line string) bool { return line == "" })
	if len(lines) < 30 {
		t.Fatalf("found only these commands, want at least 30: %q", lines)
	}
	return lines
}

// With --help a command's flags are parsed, and nothing is run.
func TestTheManualsCommandsParse(t *testing.T) {
	parses := func(line string) (bool, string) {
		command, flags, _ := strings.Cut(line, " --")
		stdout, stderr, status := invoke(t.Context(), command+" --help --"+flags)
		onlyNamesAFlag := strings.Contains(stderr, "flag needs an argument")
		takenForAnArgument := strings.HasPrefix(command, "runs ") && !strings.Contains(stdout, "grwnn runs "+strings.Fields(command)[1])
		return onlyNamesAFlag || status == 0 && !takenForAnArgument, stderr
	}
	for _, line := range commandsOfTheManual(t) {
		if ok, complaint := parses(line); !ok {
			t.Errorf("grwnn %s is refused: %s", line, complaint)
		}
	}
	for _, line := range []string{"gone MUTAG", "train --gone", "train --epochs=x", "runs gone"} {
		if ok, _ := parses(line); ok {
			t.Errorf("this test would not notice a fault such as %q", line)
		}
	}
}

// MUTAG stands in for ENZYMES, and a training has one epoch.
func TestTheManualsCommandsRunOnMUTAG(t *testing.T) {
	lines := commandsOfTheManual(t)
	Offline(t)
	t.Chdir(t.TempDir())
	shorter := map[string]string{"train": "--epochs 1", "cv": "--epochs 1 --folds 1", "bench": "--epochs 2"}
	succeed(t, "train MUTAG --out model.grwnn "+shorter["train"])
	for _, line := range lines {
		line = strings.ReplaceAll(line, "ENZYMES", "MUTAG")
		if words := strings.Fields(line); words[0] != "reproduce" && slices.Contains(words, "MUTAG") {
			t.Run(line, func(t *testing.T) { succeed(t, line+" "+shorter[words[0]]) })
		}
	}
}

// interrupter ends a command as soon as it writes anything.
type interrupter struct {
	strings.Builder
	interrupt func()
}

func (i *interrupter) Write(text []byte) (int, error) {
	i.interrupt()
	return i.Builder.Write(text)
}

// These take hours. A wrong exhibit, level or model is refused before anything else is written.
func TestTheManualsReproductionsBegin(t *testing.T) {
	lines := commandsOfTheManual(t)
	Offline(t)
	t.Chdir(t.TempDir())
	datasets := regexp.MustCompile(` --datasets \S+`)
	begins := func(line string) (bool, string) {
		line, _, _ = strings.Cut(datasets.ReplaceAllString(line, ""), " --slurm")
		if !strings.Contains(line, "--recorded") {
			line += " --datasets MUTAG"
		}
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		output := &interrupter{interrupt: interrupt}
		return run(ctx, strings.Fields(line), output, output) != 1, output.String()
	}
	for _, line := range lines {
		if !strings.HasPrefix(line, "reproduce") {
			continue
		}
		t.Run(line, func(t *testing.T) {
			if ok, output := begins(line); !ok {
				t.Error(output)
			}
		})
	}
	for _, line := range []string{"reproduce gone", "reproduce table1 --level gone", "reproduce table1 --models gone"} {
		if ok, output := begins(line); ok {
			t.Errorf("this test would not notice a fault such as %q, which gives %s", line, output)
		}
	}
}
