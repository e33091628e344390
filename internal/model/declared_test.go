package model

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
)

func declared(name string) (Setting, bool) {
	at := slices.IndexFunc(Declared, func(s Setting) bool { return s.Name == name })
	return Declared[max(at, 0)], at >= 0
}

func TestFamiliesReadOnlyDeclaredSettings(t *testing.T) {
	for _, f := range families() {
		for name := range strings.FieldsSeq(commonSettings + f.Reads) {
			if _, found := declared(name); !found {
				t.Errorf("%s reads %q, which is no setting", f.Name, name)
			}
		}
	}
}

func TestEverySettingHasHelp(t *testing.T) {
	for _, s := range Declared {
		if help := s.Help(); help == "" || strings.Contains(help, "{") {
			t.Errorf("the help of %s is %q, want a finished text", s.Name, help)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	for _, c := range []struct {
		given Settings
		want  string
	}{
		{Settings{HiddenGraphs: 1}, "the number of hidden graphs is 1, but must be from 2 to 4096"},
		{Settings{MinHiddenVertices: 6}, "the least number of hidden vertices is 6, but must be from 2 to 5"},
		{Settings{Patience: -1}, "the patience is -1, but must be from 0 to 2147483647"},
		{Settings{Lambda: -1}, "lambda is -1, but must be positive and at most 1e6"},
		{Settings{LearningRate: math.NaN()}, "the learning rate is NaN, but must be positive and at most 1000"},
		{Settings{Tolerance: 1}, "the tolerance is 1, but must be positive and below 1"},
		{Settings{Dropout: 1}, "the dropout is 1, but must be below 1"},
		{Settings{Solver: "newton"}, "the solver is newton, but must be iteration, anderson or cg"},
		{Settings{Model: "rwnn2", Lambda: 0.1}, "the model rwnn2 has no setting lambda under the preset paper"},
		{Settings{Model: "rwnn2", Solver: "cg"}, "the model rwnn2 has no setting solver under the preset paper"},
	} {
		if _, err := c.given.Resolve(nil); err == nil || err.Error() != c.want {
			t.Errorf("got the error %v, want %q", err, c.want)
		}
	}
}

func TestAnRWNNHasALambdaOnlyInItsKey(t *testing.T) {
	d := &data.Dataset{Lambda: 0.2}
	resolved, err := Settings{Model: "rwnn2"}.Resolve(d)
	if err != nil || resolved.Lambda != 0 {
		t.Fatalf("got λ = %v and the error %v, want neither", resolved.Lambda, err)
	}
	keyed := InKey(resolved, d)
	if keyed.Lambda != d.Lambda {
		t.Errorf("the key has λ = %v, want %v", keyed.Lambda, d.Lambda)
	}
	if got := FromFile(keyed); got != resolved {
		t.Errorf("a file gives %+v, want %+v", got, resolved)
	}
}
