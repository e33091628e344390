package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// jsonFlag adds --json, and returns a function that prints either the object or the text.
func jsonFlag(cmd *cobra.Command) func(object any, text string) error {
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
	return func(object any, text string) error {
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(object)
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSuffix(text, "\n"))
		return err
	}
}

// spelled is x, or its name where JSON has no such number.
func spelled(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprint(x)
	}
	return x
}

func notice(cmd *cobra.Command, text string) {
	cmd.PrintErrln("Notice: " + strings.TrimSuffix(withFlags(cmd, text), ".") + ".")
}

// progress returns a function that keeps one line up to date on a terminal, and elsewhere prints
// a line every few seconds.
func progress(cmd *cobra.Command) func(line string, done float64) {
	pause, format := 5*time.Second, "%s\n"
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		pause, format = 200*time.Millisecond, "\r%s\x1b[K"
	}
	var shown time.Time
	return func(line string, done float64) {
		if done < 1 && time.Since(shown) < pause {
			return
		}
		shown = time.Now()
		cmd.PrintErrf(format, line)
		if done >= 1 && !strings.HasSuffix(format, "\n") {
			cmd.PrintErrln()
		}
	}
}
