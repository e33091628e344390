package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/cmd/grwnn/internal/selfcheck"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/plots"
)

// compilation is one program of one family, and whether it compiled for the target.
type compilation struct {
	Model   string `json:"model"`
	Preset  string `json:"preset"`
	Program string `json:"program"`
	OK      bool   `json:"ok"`
	Error   string `json:"error,omitempty"`

	text []byte
}

// doctorTarget compiles the families' programs for a GPU that need not be there, and fails if one does not compile.
func doctorTarget(cmd *cobra.Command, target backend.Target, families []selfcheck.Family, output func(any, string) error) error {
	target, err := target.Resolve()
	if err != nil {
		return err
	}
	all, err := lowerAll(cmd, families)
	if err != nil {
		return err
	}
	compile, err := target.Compiler(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(compilingAtOnce())
	for i := range all {
		group.Go(func() error {
			c := &all[i]
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			failure := compile(c.text)
			c.OK = failure == nil
			if failure != nil {
				c.Error = failure.Error()
			}
			return nil
		})
	}
	cmd.PrintErrf("Compiling %d programs for the %s with JAX's plugin %s for CUDA %d\n", len(all), target.GPU, target.JAX, target.CUDA)
	if err := group.Wait(); err != nil {
		return err
	}

	var table plots.Table
	for _, c := range all {
		reason, _, _ := strings.Cut(c.Error, "\n")
		table.Add(c.Model, c.Preset, c.Program, map[bool]string{true: "compiled", false: "failed"}[c.OK], reason)
	}
	if err := output(map[string]any{"target": target, "compiled": all}, table.String()); err != nil {
		return err
	}
	if at := slices.IndexFunc(all, func(c compilation) bool { return !c.OK }); at >= 0 {
		return fmt.Errorf("not all programs compile for the %s; the first failure is: %s", target.GPU, all[at].Error)
	}
	return nil
}

// lowerAll writes the families' programs, which are the same text for every plugin.
func lowerAll(cmd *cobra.Command, families []selfcheck.Family) (all []compilation, err error) {
	cpu, err := backend.OpenCPU(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	for _, f := range families {
		programs, err := f.Programs(cmd.Context(), cpu.Backend)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f, err)
		}
		for _, p := range programs {
			all = append(all, compilation{Model: f.Model, Preset: f.Preset, Program: p.Name, text: p.Text})
		}
	}
	return all, nil
}
