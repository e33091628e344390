package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
)

func TestAMessageNamesFlagsInPlaceOfFields(t *testing.T) {
	root := &cobra.Command{}
	root.AddCommand(cvCommand())
	cases := map[string]string{
		"Settings.Lambda = 0.12 converges": "--lambda 0.12 converges",
		`try ReadOptions.Group = "none".`:  "try --group none.",
		"Plan.Grid has no flag":            "Plan.Grid has no flag",
	}
	for field := range reflect.TypeFor[grwnn.Settings]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		cases["Settings."+field.Name] = "--" + strings.ReplaceAll(name, "_", "-")
	}
	for message, want := range cases {
		equal(t, message, withFlags(root, message), want)
	}
}
