package model_test

import (
	"go/build"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// What a built-in network needs belongs in nn, where a user's architecture has it too.
func TestTheNetworksAreBuiltFromNNAlone(t *testing.T) {
	const internal = "github.com/grwnn/grwnn/internal/"
	// These describe a family and its training, or compute from a graph in Go.
	allowed := []string{"model", "task", "train", "train/step", "graphalg", "graphalg/structure"}
	for _, folder := range []string{"walk", "baseline"} {
		for _, path := range Must(build.ImportDir(folder, 0))(t).Imports {
			if name, isInternal := strings.CutPrefix(path, internal); isInternal && !slices.Contains(allowed, name) {
				t.Errorf("package %s imports internal/%s, and may import only %v", folder, name, allowed)
			}
		}
	}
}

func TestTheChoicesAreThoseThatAreImplemented(t *testing.T) {
	for name, want := range map[string][]string{"choose_by": task.Scores, "edges": slices.Collect(maps.Keys(walk.EdgeFunctions))} {
		got := slices.Sorted(slices.Values(model.Choices(name)))
		if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
			t.Errorf("the choices of %s are %v, want %v", name, got, want)
		}
	}
}
