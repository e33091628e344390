package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// goField matches how the library's messages name an option: Settings.Lambda, or ReadOptions.Group = "none".
var goField = regexp.MustCompile(`\b(?:ReadOptions|Settings|Plan|Options)\.([A-Z][A-Za-z]*)(?: = ("[^"]*"|\d[\d.e+-]*))?`)

// withFlags rewrites a message of the library for the command line. It needs no list of its own: a field's flag is
// the one with the same letters, and the settings' flags come from their declaration.
func withFlags(cmd *cobra.Command, message string) string {
	return goField.ReplaceAllStringFunc(message, func(text string) string {
		match := goField.FindStringSubmatch(text)
		flag, value := flagOf(cmd, match[1]), strings.Trim(match[2], `"`)
		if flag == "" {
			return text
		}
		return strings.TrimSpace("--" + flag + " " + value)
	})
}

// flagOf returns the name of the flag with a field's letters, in any command, or "".
func flagOf(cmd *cobra.Command, field string) (name string) {
	for _, c := range cmd.Root().Commands() {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			if strings.EqualFold(strings.ReplaceAll(f.Name, "-", ""), field) {
				name = f.Name
			}
		})
	}
	return name
}
