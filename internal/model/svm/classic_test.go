package svm

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// reference reads what testdata/reference.py wrote.
func reference(t *testing.T) (r struct{ Kernels, Decisions map[string][]float64 }) {
	Must(0, json.Unmarshal(Must(os.ReadFile("testdata/reference.json"))(t), &r))(t)
	return r
}

func dense(t *testing.T, n, step int) *data.Graph {
	var edges []data.Edge
	labels := make([]int, n)
	for i := range n {
		labels[i] = i % 3
		for j := range i {
			if 2*((i*j+i+j)%step) < step {
				edges = append(edges, data.Edge{From: i, To: j})
			}
		}
	}
	g := Must(data.NewGraph(n, edges))(t)
	g.Labels = [][]int{labels}
	return g
}

func TestKernelsAgreeWithTheReference(t *testing.T) {
	graphs := append(catalog.MUTAG().Graphs[:3], dense(t, 9, 5), dense(t, 12, 7), dense(t, 11, 11))
	for _, k := range []Kernel{{Name: "sp"}, {Name: "gr"}, {Name: "wl", Depth: 3}, {Name: "rw", Lambda: 0.01}} {
		var got []float64
		for _, g := range graphs {
			for _, h := range graphs {
				a, _ := k.Count(g)
				b, _ := k.Count(h)
				got = append(got, a.Dot(b))
			}
		}
		Near(t, k.Name, got, reference(t).Kernels[k.Name], 1e-9)
	}
}

func TestGraphletsOfACliqueWiderThanAWord(t *testing.T) {
	Near(t, "K70", graphlets(dense(t, 70, 1)), []float64{0, 54740, 0, 0, 0, 0, 0, 916895}, 0)
}

func threeClasses() (*data.Dataset, data.Fold) {
	d, all := catalog.MUTAG(), make([]int, 188)
	for i := range all {
		all[i], d.Classes[i] = i, d.Classes[i]*(1+i%2)
	}
	d.ClassNames = []string{"a", "b", "c"}
	return d, data.Fold{Train: all[:150], Validation: all[150:170], Test: all[170:]}
}

func TestTheSVMAgreesWithScikitLearn(t *testing.T) {
	d, fold := threeClasses()
	for name, want := range reference(t).Decisions {
		r := Must(Search{[]Kernel{{Name: "wl", Depth: 2}}, []float64{Must(strconv.ParseFloat(name, 64))(t)}}.Fit(t.Context(), d, fold))(t)
		var got []float64
		for _, i := range fold.Validation {
			got = append(got, r.Model.Classify(d.Graphs[i]).Decisions...)
		}
		NearByLargest(t, "C = "+name, got, want, 3e-3) // the solver stops at 1e-3
	}
}

func TestTheSearchTakesTheBestOnValidation(t *testing.T) {
	d, fold := catalog.MUTAG(), Must(data.StratifiedFolds(catalog.MUTAG(), 4, 0))(t).All[0]
	search := Search{[]Kernel{{Name: "gr"}, {Name: "wl", Depth: 2}}, []float64{0.01, 1, 100}}
	r := Must(search.Fit(t.Context(), d, fold))(t)
	for i, trial := range r.Trials {
		alone := Must(Search{search.Kernels[i/3:][:1], search.Cs[i%3:][:1]}.Fit(t.Context(), d, fold))(t).Trials[0]
		if trial.Validation != alone.Validation || trial.Validation > r.Trials[r.Best-1].Validation {
			t.Errorf("trial %d is %+v, and %+v from a cold start; the best is %+v", i, trial, alone, r.Trials[r.Best-1])
		}
	}
	if len(r.Trials) != 6 || r.Best == 1 {
		t.Errorf("%+v", r.Trials)
	}
}

func TestWalksWithNoSumAreRefused(t *testing.T) {
	d, fold := threeClasses()
	if _, err := (Search{[]Kernel{{Name: "rw", Lambda: 0.5}}, []float64{1}}).Fit(t.Context(), d, fold); err == nil || !strings.Contains(err.Error(), "no sum") {
		t.Error(err)
	}
}
