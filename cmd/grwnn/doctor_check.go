package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/cmd/grwnn/internal/selfcheck"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// checkBackend holds the kernel against the exact one, and takes a few training steps of each family.
func checkBackend(cmd *cobra.Command, b *backend.Backend, families []selfcheck.Family) (findings []finding, err error) {
	results, err := selfcheck.Run(b.Backend)
	if err != nil {
		return nil, err
	}
	for _, r := range results {
		findings = append(findings, finding{r.Case, r.Error <= selfcheck.Bound, fmt.Sprintf("values and gradients within %.1e of the exact ones", r.Error)})
	}
	var cpu *backend.Backend
	if b.Label == backend.CUDA {
		cpu, err = backend.OpenReference(cmd.Context(), cmd.ErrOrStderr())
		if err != nil {
			return findings, err
		}
	}
	trained, err := checkFamilies(cmd, families, b, cpu)
	if err != nil {
		return findings, err
	}
	findings = append(findings, trained...)
	if at := slices.IndexFunc(findings, func(f finding) bool { return !f.OK }); at >= 0 {
		return findings, fmt.Errorf("%s fails the check of %s: %s", b.Label, findings[at].Name, findings[at].Detail)
	}
	return findings, nil
}

// checkFamilies trains the families side by side, since nearly all of their time goes on compiling.
func checkFamilies(cmd *cobra.Command, families []selfcheck.Family, b, cpu *backend.Backend) ([]finding, error) {
	ctx, byFamily := cmd.Context(), make([][]finding, len(families))
	var group errgroup.Group
	group.SetLimit(compilingAtOnce())
	for i, f := range families {
		cmd.PrintErrln("Training", f)
		group.Go(func() error {
			byFamily[i] = []finding{checkSteps(ctx, f, b, cpu)}
			if cpu != nil && f.Vmappable() {
				byFamily[i] = append(byFamily[i], checkVmapped(ctx, f, b))
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.Concat(byFamily...), err
}

// compilingAtOnce bounds the compilations that run side by side, since each takes some hundred megabytes.
func compilingAtOnce() int { return min(backend.Cores, 8) }

// checkVmapped holds runs that share a program against each of them alone.
func checkVmapped(ctx context.Context, f selfcheck.Family, b *backend.Backend) finding {
	name := f.String() + ", vmapped"
	distance, err := f.TrainVmapped(ctx, b.Backend)
	if err != nil {
		return finding{name, false, err.Error()}
	}
	return finding{name, distance <= selfcheck.StepBound, fmt.Sprintf("three runs in one program within %.1e of each alone", distance)}
}

// checkSteps trains a family on b, and holds the result against the CPU's unless cpu is nil.
func checkSteps(ctx context.Context, f selfcheck.Family, b, cpu *backend.Backend) finding {
	steps, err := f.Train(ctx, b.Backend)
	if err != nil {
		return finding{f.String(), false, err.Error()}
	}
	if cpu == nil {
		return finding{f.String(), true, fmt.Sprintf("trains and scores, with a loss of %.4f", steps.Loss)}
	}
	reference, err := f.Train(ctx, cpu.Backend)
	if err != nil {
		return finding{f.String(), false, "on the CPU: " + err.Error()}
	}
	distance := steps.Distance(reference)
	return finding{f.String(), distance <= selfcheck.StepBound, fmt.Sprintf("losses and gradients within %.1e of the CPU's", distance)}
}
