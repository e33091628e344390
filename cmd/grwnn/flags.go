package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/model"
)

// In Settings zero means the default, so these flags refuse an explicit zero instead of ignoring it.

// positive is a flag for a number above zero, which may be written as a fraction.
type positive float64

func (p *positive) Type() string   { return "number" }
func (p *positive) String() string { return fmt.Sprint(float64(*p)) }

func (p *positive) Set(text string) error {
	above, below, isFraction := strings.Cut(text, "/")
	if !isFraction {
		below = "1"
	}
	x, errAbove := strconv.ParseFloat(strings.TrimSpace(above), 64)
	y, errBelow := strconv.ParseFloat(strings.TrimSpace(below), 64)
	if errAbove != nil || errBelow != nil || !(x/y > 0) || math.IsInf(x/y, 0) {
		return errors.New("it must be a positive number, such as 0.05 or 1/20")
	}
	*p = positive(x / y)
	return nil
}

// count is a flag for a whole number above zero.
type count int

func (c *count) Type() string   { return "count" }
func (c *count) String() string { return fmt.Sprint(int(*c)) }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number above zero")
	}
	*c = count(n)
	return nil
}

// orNone is a flag for a number of which zero means none at all. Settings have another value for that.
type orNone struct {
	value *float64
	none  float64
}

func (o orNone) Type() string   { return "number" }
func (o orNone) String() string { return fmt.Sprint(*o.value) }

func (o orNone) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x < 0 {
		return errors.New("it must be 0 or a positive number")
	}
	*o.value = cmp.Or(x, o.none)
	return nil
}

// modelFlags adds a flag for each setting.
func modelFlags(cmd *cobra.Command, s *grwnn.Settings) {
	f := cmd.Flags()
	f.SortFlags = false
	for _, setting := range model.Declared {
		name, help := setting.Flag(), setting.Help()
		switch field := setting.In(s).Addr().Interface().(type) {
		case *string:
			f.StringVar(field, name, "", help)
		case *fixedpoint.Method:
			f.StringVar((*string)(field), name, "", help)
		case *bool:
			f.BoolVar(field, name, false, help)
		case *uint64:
			f.Uint64Var(field, name, 0, help)
		case *int:
			if setting.Min == 0 {
				f.IntVar(field, name, 0, help)
			} else {
				f.Var((*count)(field), name, help)
			}
		case *float64:
			if setting.None != 0 {
				f.Var(orNone{field, setting.None}, name, help)
			} else {
				f.Var((*positive)(field), name, help)
			}
		default:
			panic(fmt.Sprintf("the setting %s is a %T, which has no kind of flag", setting.Name, field))
		}
	}
}

func planFlags(cmd *cobra.Command, plan *experiment.Plan, level experiment.Level) {
	f := cmd.Flags()
	f.StringVar((*string)(&plan.Level), "level", string(level), "quick, standard or paper")
	f.Var((*count)(&plan.Folds), "folds", "use only the first so many folds")
	f.BoolVar(&plan.Fresh, "fresh", false, "ignore all records and train again")
	modelFlags(cmd, &plan.Settings)
}

// arguments checks their number, and shows the usage if it is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}
