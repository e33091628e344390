package svm

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/grwnn/grwnn/data"
)

// Model is one SVM for each pair of classes. They vote.
type Model struct {
	Features Features  `json:"features"`
	C        float64   `json:"c"`
	Classes  int       `json:"classes"`
	Machines []Machine `json:"machines"`
	// Support holds the counts of the support vectors, by the numbers that the machines use.
	Support map[int]Counts `json:"support"`
}

// Machine votes for its first class where its decision value is positive.
type Machine struct {
	Classes      [2]int    `json:"classes"`
	Support      []int     `json:"support"`
	Coefficients []float64 `json:"coefficients"`
	Bias         float64   `json:"bias"`
}

// Check returns an error if the parts of a model that was read from a file do not fit together.
func (m *Model) Check(classes int) error {
	sound := m.Classes == classes && len(m.Machines) > 0
	for _, machine := range m.Machines {
		sound = sound && len(machine.Support) == len(machine.Coefficients) && slices.Min(machine.Classes[:]) >= 0 && slices.Max(machine.Classes[:]) < classes
	}
	for _, counts := range m.Support {
		sound = sound && len(counts.Keys) == len(counts.Values)
	}
	if !sound {
		return errors.New("the SVM does not fit its classes or its support vectors")
	}
	return nil
}

// Verdict is what a model makes of one graph.
type Verdict struct {
	Class int
	// Votes holds each class's fraction, and Decisions each machine's value.
	Votes, Decisions []float64
	// Whole is false if the graph's walks have no sum.
	Whole bool
}

// Classify judges any graph.
func (m *Model) Classify(g *data.Graph) Verdict {
	counts, whole := m.Features.Count(g)
	m.Features.scale(counts)
	values := make(map[int]float64, len(m.Support))
	for i, support := range m.Support {
		values[i] = support.Dot(counts)
	}
	v := m.vote(func(i int) float64 { return values[i] })
	v.Whole = whole
	return v
}

func (m *Model) vote(kernel func(support int) float64) Verdict {
	v := Verdict{Votes: make([]float64, m.Classes)}
	for _, machine := range m.Machines {
		decision, winner := machine.Bias, machine.Classes[1]
		for at, i := range machine.Support {
			decision += machine.Coefficients[at] * kernel(i)
		}
		if decision > 0 {
			winner = machine.Classes[0]
		}
		v.Votes[winner] += 1 / float64(len(m.Machines))
		v.Decisions = append(v.Decisions, decision)
	}
	v.Class = slices.Index(v.Votes, slices.Max(v.Votes))
	return v
}

// Trial is one kernel and C, with its accuracies.
type Trial struct {
	Train, Validation float64
	Time              time.Duration
}

// Search is a choice among kernels and ascending values of C.
type Search struct {
	Kernels []Kernel
	Cs      []float64
}

// Result is the first trial with the highest validation accuracy.
type Result struct {
	Model  *Model
	Trials []Trial
	// Best counts from 1.
	Best int
	Test float64
}

// Fit trains every trial on the fold's training graphs. A C at which the solver does not converge is
// left out, with all larger ones. Only the chosen trial sees the test graphs.
func (s Search) Fit(ctx context.Context, d *data.Dataset, fold data.Fold) (r Result, err error) {
	if len(d.Graphs) > MaxGraphs {
		return r, fmt.Errorf("a kernel matrix holds at most %d graphs, and %s has %d", MaxGraphs, d.Name, len(d.Graphs))
	}
	if len(fold.Validation) == 0 && len(s.Kernels)*len(s.Cs) > 1 {
		return r, errors.New("with no validation graphs to choose by, C and the kernel's depth or λ must be given")
	}
	all := gramsOf(d)
	var chosen *gram
	for _, k := range s.Kernels {
		matrix, err := all.get(ctx, k, d.Graphs)
		if err != nil {
			return r, err
		}
		pairs, problems := pairwise(matrix, d, fold.Train)
		if len(pairs) == 0 {
			return r, errors.New("the training graphs are all of one class")
		}
		for _, c := range s.Cs {
			start, m := time.Now(), &Model{Features: matrix.Features, C: c, Classes: len(d.ClassNames)}
			if !m.train(ctx, pairs, problems) {
				break
			}
			trial := Trial{m.accuracy(matrix, d, fold.Train), m.accuracy(matrix, d, fold.Validation), time.Since(start)}
			r.Trials = append(r.Trials, trial)
			if r.Model == nil || trial.Validation > r.Trials[r.Best-1].Validation {
				r.Model, r.Best, chosen = m, len(r.Trials), matrix
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return r, err
	}
	if r.Model == nil {
		return r, fmt.Errorf("the SVM does not converge at C = %g: choose a smaller one", s.Cs[0])
	}
	r.Test, r.Model.Support = r.Model.accuracy(chosen, d, fold.Test), map[int]Counts{}
	for _, machine := range r.Model.Machines {
		for _, i := range machine.Support {
			r.Model.Support[i] = chosen.counts[i]
		}
	}
	runtime.KeepAlive(all)
	return r, nil
}

// pairwise returns a problem for each pair of classes that both have training graphs.
func pairwise(matrix *gram, d *data.Dataset, train []int) (pairs [][2]int, problems []*problem) {
	of := make([][]int, len(d.ClassNames))
	for _, i := range slices.Sorted(slices.Values(train)) {
		of[d.Classes[i]] = append(of[d.Classes[i]], i)
	}
	for a := range of {
		for b := a + 1; b < len(of); b++ {
			if len(of[a]) > 0 && len(of[b]) > 0 {
				signs := slices.Concat(slices.Repeat([]float64{1}, len(of[a])), slices.Repeat([]float64{-1}, len(of[b])))
				pairs, problems = append(pairs, [2]int{a, b}), append(problems, newProblem(matrix.rows, slices.Concat(of[a], of[b]), signs))
			}
		}
	}
	return pairs, problems
}

func (m *Model) train(ctx context.Context, pairs [][2]int, problems []*problem) (converged bool) {
	for at, p := range problems {
		machine := Machine{Classes: pairs[at]}
		machine.Bias, converged = p.solve(ctx, m.C)
		if !converged {
			return false
		}
		for t, beta := range p.beta {
			if beta != 0 {
				machine.Support, machine.Coefficients = append(machine.Support, p.members[t]), append(machine.Coefficients, beta)
			}
		}
		m.Machines = append(m.Machines, machine)
	}
	return true
}

func (m *Model) accuracy(matrix *gram, d *data.Dataset, picked []int) float64 {
	correct := 0.0
	for _, i := range picked {
		if m.vote(func(support int) float64 { return float64(matrix.rows[i][support]) }).Class == d.Classes[i] {
			correct++
		}
	}
	return correct / float64(max(1, len(picked)))
}
