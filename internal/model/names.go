package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data"
)

const (
	defaultModel = "grwnn"
	paper        = "paper"
)

// number returns the number in the name of a Numbered family's model, or 0 if the name is not one of those.
func (f *Family) number(name string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(name, f.Name))
	if n < 1 || n > 99 || name != fmt.Sprint(f.Name, n) {
		return 0
	}
	return n
}

// Number returns the number in the model's name, if its family is Numbered.
func (s Settings) Number() int { return s.Family().number(s.Model) }

func (f *Family) preset() string { return cmp.Or(f.Preset, paper) }

// named returns the families of a model's name, one for each of its presets.
func named(name string) (found []*Family) {
	for _, f := range families() {
		if f.Numbered && f.number(name) > 0 || !f.Numbered && f.Name == name {
			found = append(found, f)
		}
	}
	return found
}

// Of returns the family of a model under a preset. An empty name means GRWNN, and a preset that the model
// lacks means "paper". An unknown name gives an empty family.
func Of(name, preset string) *Family {
	found := named(cmp.Or(name, defaultModel))
	if len(found) == 0 {
		return &Family{Name: name, Title: strings.ToUpper(name)}
	}
	at := slices.IndexFunc(found, func(f *Family) bool { return f.Preset == preset })
	return found[max(at, 0)]
}

// Family returns the family of the settings' model and preset.
func (s Settings) Family() *Family { return Of(s.Model, s.Preset) }

// Choose writes out the model and the preset that the settings mean on a dataset, which may be nil.
func Choose(s Settings, d *data.Dataset) (Settings, error) {
	s.Model = cmp.Or(s.Model, defaultModel)
	s.Without = inOrder(s.Without)
	s.Parts = inOrder(s.Parts)
	if means := s.Family().Means; means != nil && d != nil {
		s.Model = cmp.Or(means(s, d), s.Model)
	}
	found := named(s.Model)
	if len(found) == 0 {
		return s, fmt.Errorf("the model is %s, but must be %s, or a name that the program has given to grwnn.Register", s.Model, either(names(families())))
	}
	var presets []string
	for _, f := range found {
		presets = append(presets, f.preset())
		if s.Preset == "" && f.IsDefault != nil && f.IsDefault(s, d) {
			s.Preset = f.preset()
		}
	}
	s.Preset = cmp.Or(s.Preset, paper)
	if err := Among("the preset", s.Preset, presets...); err != nil {
		return s, fmt.Errorf("%w for %s", err, s.Model)
	}
	return s, nil
}

// Listed splits a setting that is a list.
func Listed(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// inOrder gives a list its one spelling.
func inOrder(list string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(Listed(list)))), ",")
}

// Title returns a model's name as a table shows it. A name that is no model's is shown in capitals.
func Title(name string) string {
	f := Of(name, paper)
	if f.Numbered {
		return fmt.Sprintf(f.Title, f.number(name))
	}
	return f.Title
}

// modelsHelp lists the models' names for a command's help.
func modelsHelp() string {
	networks := names(slices.DeleteFunc(families(), (*Family).IsKernel))
	kernels := names(slices.DeleteFunc(families(), func(f *Family) bool { return !f.IsKernel() }))
	networks[0] += " (the default)"
	return strings.Join(networks, ", ") + "; or an SVM on the kernel " + either(kernels)
}

func names(all []*Family) (distinct []string) {
	for _, f := range all {
		name := f.Name
		if f.Numbered {
			name = fmt.Sprintf("%s1 to %[1]s99", f.Name)
		}
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}
