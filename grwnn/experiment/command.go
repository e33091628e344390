package experiment

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
)

// commandOn is command for a figure of one subject.
func (p Plan) commandOn(s *Subject) string {
	if s.source == "" {
		return ""
	}
	p.Datasets, p.Models, p.ReadOptions = []string{s.source}, nil, s.options
	if s.source == "ENZYMES" && s.Dataset == nil { // unless it is named, the command needs only its records too
		p.Datasets = nil
	}
	return p.command()
}

// command returns the line of `grwnn reproduce` that carries out the plan, or "" if only a Go program can.
func (p Plan) command() string {
	isRegistered := func(name string) bool { return model.Of(name, "").Registered }
	if len(p.Grid) > 0 || p.ReadOptions.NoTarget || slices.ContainsFunc(p.models(), isRegistered) {
		return ""
	}
	if p.exhibit != "figure1b" {
		p.Lambdas = nil
	}
	if p.exhibit != "figure2" {
		p.Counts, p.Sizes = nil, nil
	}
	line := "grwnn reproduce " + p.exhibit
	if p.RecordedOnly {
		line += " --recorded"
	}
	p.Settings, p.RecordedOnly = p.ownSettings(), false
	for _, o := range optionsOf(reflect.ValueOf(p)) {
		line += " --" + o.name
		if !o.isSwitch {
			line += " " + forShell(o.value)
		}
	}
	return line
}

// ownSettings leaves out the preset that an exhibit has anyway.
func (p Plan) ownSettings() grwnn.Settings {
	if p.Settings.Preset == "paper" {
		p.Settings.Preset = ""
	}
	return p.Settings
}

// option is a field as the command line has it. HiddenGraphs is called hidden-graphs there.
type option struct {
	name, value string
	isSwitch    bool
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// optionsOf lists the fields that are set, in a struct and in the structs that it holds.
func optionsOf(fields reflect.Value) (options []option) {
	for field, value := range fields.Fields() {
		name := strings.ToLower(wordStart.ReplaceAllString(field.Name, "$1-$2"))
		switch {
		case !field.IsExported() || value.IsZero() || value.Kind() == reflect.Func:
		case value.Kind() == reflect.Struct:
			options = append(options, optionsOf(value)...)
		default:
			options = append(options, option{name, spell(name, value), value.Kind() == reflect.Bool})
		}
	}
	return options
}

// spell writes a value as its flag reads it. A list is a line of CSV.
func spell(name string, value reflect.Value) string {
	switch {
	case value.Kind() == reflect.Bool:
		return ""
	case value.Kind() == reflect.Slice:
		var entries []string
		for _, entry := range value.Seq2() {
			text := spell(name, entry)
			if strings.ContainsAny(text, ",\"\n") {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			entries = append(entries, text)
		}
		return strings.Join(entries, ",")
	case value.CanFloat() && value.Float() < 0: // which means none
		return "0"
	case strings.HasPrefix(name, "lambda") && 1/math.Round(1/value.Float()) == value.Float():
		return fraction(value.Float())
	}
	return fmt.Sprint(value)
}

var plainWord = regexp.MustCompile(`^[\w./,=+-]+$`)

// forShell quotes a word that a shell would not take as it stands.
func forShell(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
