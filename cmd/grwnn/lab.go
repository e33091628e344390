package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/internal/jupyter"
)

func labCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lab [-- JUPYTERLAB-OPTIONS]", Short: "Set up what is missing and open the notebooks in JupyterLab",
		Long: "Set up what is missing and open the notebooks in JupyterLab. Outside a clone they are first copied into\n" +
			"the folder notebooks. A file that is there already is never replaced.",
	}
	port := cmd.Flags().Uint16("port", 8888, "the port on loopback; the next free one is taken if it is busy")
	noBrowser := cmd.Flags().Bool("no-browser", false, "print the address and open no browser")
	dir := cmd.Flags().String("dir", "", "serve the notebooks in this `folder`, such as a students' copy; if it has none, it gets the project's")
	cmd.RunE = func(_ *cobra.Command, options []string) error {
		if len(options) > 0 && cmd.ArgsLenAtDash() != 0 {
			return errors.New("lab takes no arguments; JupyterLab's own options go after --")
		}
		j, err := jupyter.Setup(cmd.Context(), true, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		differing, err := j.Place(*dir)
		if err != nil {
			return err
		}
		if cmd.PrintErrln("The notebooks are in", j.Notebooks); len(differing) > 0 {
			notice(cmd, "these differ from this release's and are kept; move one away to get it anew: "+strings.Join(differing, ", "))
		}
		program, err := os.Executable()
		if err != nil {
			return err
		}
		if err := j.Offer(program); err != nil {
			return err
		}
		if err := j.Trust(cmd.Context()); err != nil {
			notice(cmd, "the saved controls will work only after Run All: "+err.Error())
		}
		options = append(options, fmt.Sprint("--ServerApp.port=", *port))
		if *noBrowser {
			options = append(options, "--no-browser")
		}
		lab := j.Lab(cmd.Context(), options...)
		lab.Stdout, lab.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
		if err := lab.Run(); err != nil && cmd.Context().Err() == nil {
			return fmt.Errorf("JupyterLab: %w", err)
		}
		return nil
	}
	return cmd
}

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "setup", Short: "Install the XLA plugin, JupyterLab and the Go kernel into the cache", Args: arguments(0, 0),
		Long: "Install the XLA plugin, JupyterLab and the Go kernel into the cache. Then run the lessons once, so that\n" +
			"their cells find their programs compiled.",
	}
	noWarm := cmd.Flags().Bool("no-warm", false, "only install, and do not run the lessons")
	register := cmd.Flags().Bool("register", false, "offer the kernel to your own Jupyter, JupyterHub or editor")
	cmd.RunE = func(*cobra.Command, []string) error {
		j, err := jupyter.Setup(cmd.Context(), true, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if *register {
			file, err := j.Register(cmd.Context())
			if err != nil {
				return err
			}
			cmd.Println("Your own Jupyter finds the kernel in", file)
		}
		if !*noWarm {
			err = j.Warm(cmd.Context(), cmd.ErrOrStderr())
		}
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		if err != nil {
			notice(cmd, "some lessons will compile their programs when they first run: "+err.Error())
		}
		cmd.Println("Everything is set up. `grwnn lab` opens the notebooks.")
		return nil
	}
	return cmd
}
