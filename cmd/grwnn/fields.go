package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// goField matches how the library's messages name an option: ReadOptions.Group, or ReadOptions.Group = "none".
var goField = regexp.MustCompile(`\b(?:ReadOptions|Settings|Plan|Options)\.([A-Z][A-Za-z]*)(?: = (?:"([^"]*)"|(\d[\d.e+-]*)))?`)

// withFlags rewrites a message of the library for the command line, where each such field is a flag.
func withFlags(cmd *cobra.Command, message string) string {
	return goField.ReplaceAllStringFunc(message, func(field string) string {
		parts := goField.FindStringSubmatch(field)
		flag := flagOf(cmd, parts[1])
		if flag == "" {
			return field
		}
		return strings.TrimSpace("--" + flag + " " + parts[2] + parts[3])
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
