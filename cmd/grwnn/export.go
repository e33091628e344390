package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/internal/jupyter"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export DIR", Short: "Write the playground and the notebooks as a static site that needs no Go, Jupyter or network", Args: arguments(1, 1)}
	cmd.Long = cmd.Short + ".\nIt replaces only files that an export wrote. If any other is in the way, it writes nothing."
	students := cmd.Flags().Bool("students", false, "leave out the solutions, and also write the notebooks so to DIR/notebooks")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := checkOutputFolder(args[0]); err != nil {
			return err
		}
		if err := jupyter.Export(cmd.Context(), args[0], *students, cmd.ErrOrStderr()); err != nil {
			return err
		}
		cmd.Println("Open", filepath.Join(args[0], "index.html"))
		return nil
	}
	return cmd
}
