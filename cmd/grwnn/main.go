// Command grwnn trains Geometric Random Walk Graph Neural Networks, reproduces the paper's figures,
// and opens the notebooks. Run it with --help for its commands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/internal/jupyter"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	_ "github.com/grwnn/grwnn/internal/xla/backend/keepmemory" // the process is the command's own, so it may tune the C allocator
)

func main() {
	worker.Main()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run returns the exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(stderr, "grwnn: this is a fault in the program, please report it:", cause)
			status = 1
		}
	}()
	root := &cobra.Command{
		Use:   "grwnn",
		Short: "Geometric Random Walk Graph Neural Networks",
		Long: `Geometric Random Walk Graph Neural Networks.

SOURCE is the name of one of the paper's datasets, such as MUTAG, ENZYMES or ogbg-molhiv, or the path
of a file, a folder or a zip archive: TU, OGB, a table of edges or of SMILES, an edge list, GraphML,
node-link JSON, graph6, SDF or an adjacency matrix.
Results go to standard output, progress to standard error.

Environment:
  GRWNN_DATA      a folder with tu/NAME.zip, splits/NAME_splits.json and ogb/hiv.zip, used before any download
  GRWNN_CACHE     where plugins, Jupyter, downloads and records are kept
  GOMLX_BACKEND   xla:cuda, xla:cpu, go, or any other GoMLX configuration`,
		Version: jupyter.Version(), SilenceErrors: true, SilenceUsage: true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(labCommand(), reproduceCommand(args), runsCommand(), infoCommand(), kernelCommand(), trainCommand(), cvCommand(),
		predictCommand(), embedCommand(), explainCommand(), benchCommand(args), exportCommand(), setupCommand(), doctorCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "\nInterrupted. What had finished is kept.")
		return 130
	default:
		fmt.Fprintln(stderr, "grwnn:", withFlags(root, err.Error()))
		return 1
	}
}
