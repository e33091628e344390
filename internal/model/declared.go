package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/gomlx/gomlx/support/xslices"
)

// Setting is one field of Settings, with what its tags say. [Settings] explains the tags.
type Setting struct {
	// Name is its name in files.
	Name string
	// Min is a whole number's least value, and None the value for "none at all" if it has one.
	Min  int
	None float64

	field reflect.StructField
}

// Declared lists the settings in the order of their fields.
var Declared = readTags()

func readTags() (all []Setting) {
	for field := range reflect.TypeFor[Settings]().Fields() {
		s := Setting{field: field}
		s.Name, _, _ = strings.Cut(s.tag("json"), ",")
		s.Min = int(s.number("min", 1))
		s.None = s.number("none", 0)
		all = append(all, s)
	}
	return all
}

func (s Setting) tag(key string) string { return s.field.Tag.Get(key) }

// number returns the number in a tag.
func (s Setting) number(key string, ifAbsent float64) float64 {
	if s.tag(key) == "" {
		return ifAbsent
	}
	x, err := strconv.ParseFloat(s.tag(key), 64)
	if err != nil {
		panic(fmt.Errorf("the tag %s of the setting %s: %w", key, s.Name, err))
	}
	return x
}

// In returns the setting's field in settings.
func (s Setting) In(settings *Settings) reflect.Value {
	return reflect.ValueOf(settings).Elem().FieldByIndex(s.field.Index)
}

// Flag returns its name on the command line.
func (s Setting) Flag() string { return strings.ReplaceAll(s.Name, "_", "-") }

// Help returns the help of its flag.
func (s Setting) Help() string {
	help := strings.ReplaceAll(s.tag("help"), "{models}", modelsHelp())
	if choices := s.choices(); len(choices) > 0 {
		help = strings.ReplaceAll(help, "{choices}", either(choices))
	}
	return help
}

func (s Setting) choices() []string { return strings.Fields(s.tag("oneof") + s.tag("anyof")) }

// called returns its name in a message.
func (s Setting) called() string {
	return cmp.Or(s.tag("called"), "the "+strings.ReplaceAll(s.Name, "_", " "))
}

// check returns an error if the tags forbid the value. They allow zero, which in resolved settings is
// a setting that the model does not have, or chooses itself.
func (s Setting) check(value reflect.Value) error {
	switch {
	case value.IsZero():
		return nil
	case value.CanInt():
		return s.checkInt(int(value.Int()))
	case value.CanFloat():
		return s.checkFloat(value.Float())
	case s.tag("oneof") != "":
		return Among(s.called(), value.String(), s.choices()...)
	case s.tag("anyof") != "":
		checkWord := func(word string) error { return Among(s.called(), word, s.choices()...) }
		return errors.Join(xslices.Map(Listed(value.String()), checkWord)...)
	}
	return nil
}

func (s Setting) checkInt(n int) error {
	most := int(s.number("max", math.MaxInt32))
	if n < s.Min || n > most {
		return fmt.Errorf("%s is %d, but must be from %d to %d", s.called(), n, s.Min, most)
	}
	return nil
}

// checkFloat says what must hold, and not what must not, so that NaN is refused too.
func (s Setting) checkFloat(x float64) error {
	holds, wanted := x <= s.number("max", math.MaxFloat64), "at most "+s.tag("max")
	if s.tag("below") != "" {
		holds, wanted = x < s.number("below", 0), "below "+s.tag("below")
	}
	if s.None == 0 {
		holds, wanted = holds && x >= 0, "positive and "+wanted
	}
	if !holds {
		return fmt.Errorf("%s is %v, but must be %s", s.called(), x, wanted)
	}
	return nil
}

// Among returns an error unless a setting is empty or has one of the allowed values.
func Among(setting, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %s, but must be %s", setting, value, either(allowed))
}

// either returns "a, b or c".
func either(words []string) string { return english.WordSeries(words, "or") }
