//go:build cudawheel

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// kernels is what XLA's dump says of one compiled program.
type kernels struct {
	outside, inIteration, copiesInIteration int // launches outside the solve, and in one of its iterations
	scratch                                 string
}

// launches returns those of a step whose solve takes six iterations, as on ENZYMES.
func (k kernels) launches() int { return k.outside + 6*k.inIteration }

var (
	thunk     = regexp.MustCompile(`(?m)^( *)\d+: k(\w+)`)
	temporary = regexp.MustCompile(`size (\d+), preallocated-temp`)
)

// readKernels reads the dumps of a kind of program, with the fewest launches first. The solve is a program's last loop.
func readKernels(t *testing.T, dumps, kind string) (all []kernels) {
	for _, path := range Must(filepath.Glob(filepath.Join(dumps, "*"+kind+".thunk_sequence.txt")))(t) {
		thunks, solve := thunk.FindAllStringSubmatch(string(Must(os.ReadFile(path))(t)), -1), -1
		for i, found := range thunks {
			if found[2] == "While" {
				solve = i
			}
		}
		var k kernels
		inside := false
		for i, found := range thunks {
			inside = i == solve || inside && len(found[1]) > len(thunks[solve][1])
			switch {
			case found[2] == "While" || found[2] == "DynamicSliceFusion": // their launches follow
			case !inside:
				k.outside++
			case found[2] == "Copy":
				k.copiesInIteration++
				fallthrough
			default:
				k.inIteration++
			}
		}
		plan := Must(filepath.Glob(strings.TrimSuffix(path, "thunk_sequence.txt") + "*buffer-assignment.txt"))(t)[0]
		if found := temporary.FindSubmatch(Must(os.ReadFile(plan))(t)); found != nil {
			k.scratch = string(found[1])
		}
		t.Logf("%s: %+v", kind, k)
		all = append(all, k)
	}
	if len(all) == 0 {
		t.Fatalf("XLA dumped no %s", kind)
	}
	slices.SortFunc(all, func(a, b kernels) int { return a.launches() - b.launches() })
	return all
}

// checkLaunches holds each preset's program for ten runs vmapped against its own for one. Both come in the same order.
func checkLaunches(t *testing.T, dumps string) {
	gradients, update := readKernels(t, dumps, "gradient"), readKernels(t, dumps, "update")[0]
	for i, vmapped := range readKernels(t, dumps, "vmapped") {
		alone := gradients[i].launches() + update.launches()
		if each := float64(vmapped.launches()) / 10; each > float64(alone)/7 {
			t.Errorf("a run's step takes %.1f launches vmapped, and %d alone", each, alone)
		}
		if vmapped.inIteration == 0 || vmapped.copiesInIteration > 0 {
			t.Errorf("the solve is missing, or copies its state: %+v", vmapped)
		}
	}
}
