package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/cmd/grwnn/internal/selfcheck"
	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/jupyter"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/plots"
)

type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"` // what was found, or how to mend it
}

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor", Short: "Show what is installed, what is missing, and how to mend it", Args: arguments(0, 0),
		Long: "Show what is installed, what is missing, and how to mend it.\nIt opens the backend, which installs the XLA plugin on first use, or tries again if that failed.",
	}
	check := cmd.Flags().Bool("check", false, "also hold the backend's values and gradients against exact ones, train each model for a few steps, and fail if anything is wrong")
	var target backend.Target
	cmd.Flags().StringVar(&target.GPU, "target", "", "only compile each model for a `CARD` that need not be here: "+backend.Targets())
	cmd.Flags().IntVar(&target.CUDA, "cuda", 0, "with --target, CUDA 12 or 13 (default: the newest that the GPU runs)")
	cmd.Flags().StringVar(&target.JAX, "jax", "", "with --target, the `VERSION` of JAX's plugin (default "+backend.JAXRelease+")")
	models := cmd.Flags().StringSlice("models", nil, "the networks that --check trains or --target compiles (default: all)")
	cmd.MarkFlagsMutuallyExclusive("check", "target")
	output := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		families, err := selfcheck.Families(*models...)
		if err != nil {
			return err
		}
		if err := cache.ForgetFailures(); err != nil {
			return err
		}
		if cmd.Flags().Changed("target") {
			return doctorTarget(cmd, target, families, output)
		}
		if target != (backend.Target{}) {
			return errors.New("--cuda and --jax need --target")
		}
		dir, err := cache.Path()
		if err != nil {
			return err
		}
		label, findings := "none", []finding{{Name: "backend"}, {"cache", true, dir}}
		b, failure := backend.Open(cmd.Context())
		if failure != nil {
			findings[0].Detail = failure.Error()
		} else {
			label, findings[0].OK, findings[0].Detail = b.Label, true, b.Label+" ("+b.Hardware+")"
		}
		if *check && failure == nil {
			var checked []finding
			checked, failure = checkBackend(cmd, b, families)
			findings = append(findings, checked...)
		}
		if b != nil && b.GPUFailure != nil {
			findings = append(findings, finding{"NVIDIA GPU", false, b.GPUFailure.Error()})
			failure = errors.Join(failure, errors.New("the GPU is not used; set GOMLX_BACKEND=xla:cpu to check the CPU alone"))
		}
		findings = append(findings, findPrograms(cmd)...)
		for _, tool := range append([]cache.Package{backend.CPUPlugin}, jupyter.Tools()...) {
			f := finding{tool.Title, true, tool.Folder}
			if _, f.OK = tool.Find(); !f.OK {
				f.Detail = "run `grwnn setup`"
			}
			findings = append(findings, f)
		}
		if dir := os.Getenv("GRWNN_DATA"); dir != "" {
			f := finding{"GRWNN_DATA", true, dir}
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				f.OK, f.Detail = false, "there is no folder "+dir
			}
			findings = append(findings, f)
		}
		var table plots.Table
		for _, f := range findings {
			table.Add(f.Name, map[bool]string{true: "ok", false: "not ok"}[f.OK], f.Detail)
		}
		if err := output(map[string]any{"backend": label, "findings": findings}, table.String()); err != nil || !*check {
			return err
		}
		return failure
	}
	return cmd
}

func findPrograms(cmd *cobra.Command) []finding {
	version, err := jupyter.SelectGo(cmd.Context())
	findings := []finding{{"Go", err == nil, version}}
	if err != nil {
		findings[0].Detail = err.Error()
	}
	for _, p := range []struct {
		name, mend string
		command    []string
	}{
		{"C compiler", "apt install gcc, or xcode-select --install", []string{"cc", "--version"}},
		{"Python", "apt install python3", []string{"python3", "--version"}},
		{"pip", "apt install python3-pip", []string{"python3", "-c", "import pip; print(pip.__version__)"}},
		{"venv", "apt install python3-venv", []string{"python3", "-c", "import ensurepip, venv; print('found')"}},
	} {
		text, err := exec.CommandContext(cmd.Context(), p.command[0], p.command[1:]...).Output()
		detail, _, _ := strings.Cut(string(text), "\n")
		if err != nil {
			detail = fmt.Sprintf("%s (%v)", p.mend, err)
		}
		findings = append(findings, finding{p.name, err == nil, detail})
	}
	return findings
}
