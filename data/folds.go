package data

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
)

// Fold divides graphs, named by their position in a dataset, into three parts.
type Fold struct {
	// Number is the fold's position among its Folds. It enters the seed of a training.
	Number int
	// Train fits the weights, Validation chooses among epochs and settings, and Test only scores.
	Train, Validation, Test []int
}

// Check returns an error unless the parts are disjoint and lie within a dataset of so many graphs.
func (f Fold) Check(graphs int) error {
	if len(f.Train) == 0 {
		return fmt.Errorf("fold %d has no training graphs", f.Number)
	}
	seen := make([]bool, graphs)
	for _, i := range slices.Concat(f.Train, f.Validation, f.Test) {
		if i < 0 || i >= graphs {
			return fmt.Errorf("fold %d names graph %d, but the graphs are 0 to %d", f.Number, i, graphs-1)
		}
		if seen[i] {
			return fmt.Errorf("fold %d names graph %d twice", f.Number, i)
		}
		seen[i] = true
	}
	return nil
}

// Folds is a cross-validation.
type Folds struct {
	// Origin says where the folds come from, such as "published".
	Origin string
	All    []Fold
}

// Digest identifies the parts of every fold.
func (f *Folds) Digest() string {
	return digest(func(put func(uint64)) {
		for _, fold := range f.All {
			for _, part := range [][]int{fold.Train, fold.Validation, fold.Test} {
				put(uint64(len(part)))
				putAll(put, part)
			}
		}
	})
}

// ReadFolds reads folds for a dataset of so many graphs, in the JSON layout of Errica et al.
// (ICLR 2020). The name is for errors, and becomes the Origin.
func ReadFolds(r io.Reader, name string, graphs int) (*Folds, error) {
	text, err := io.ReadAll(decoded(r))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var stored []struct {
		Test      []int
		Selection []struct{ Train, Validation []int } `json:"model_selection"`
	}
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, jsonError(name, text, err)
	}
	if len(stored) == 0 {
		return nil, &ParseError{File: name, Err: errors.New("there are no folds")}
	}
	folds := &Folds{Origin: name}
	for i, s := range stored {
		if len(s.Selection) == 0 || len(s.Selection[0].Validation) == 0 || len(s.Test) == 0 {
			return nil, &ParseError{File: name, Err: fmt.Errorf("fold %d lacks its test or model_selection graphs", i)}
		}
		fold := Fold{i, s.Selection[0].Train, s.Selection[0].Validation, s.Test}
		if err := fold.Check(graphs); err != nil {
			return nil, &ParseError{File: name, Err: err}
		}
		folds.All = append(folds.All, fold)
	}
	return folds, nil
}

// StratifiedFolds deals the graphs whose target is known into count test parts, with equal shares of
// each class or each range of values. A tenth of each fold's other graphs, stratified too, is its
// validation part. Where the dataset has Groups, each stays in one part.
func StratifiedFolds(d *Dataset, count int, seed uint64) (*Folds, error) {
	if d.Task() == "" {
		return nil, fmt.Errorf("%s has no classes or other targets", d.Name)
	}
	deal := newDealer(d, seed)
	known := slices.DeleteFunc(deal.random.Perm(len(d.Graphs)), func(i int) bool { return !d.HasTarget(i) })
	folds, units, unit := &Folds{Origin: fmt.Sprintf("stratified with seed %d, not published", seed)}, len(known), "graphs with a target"
	if len(d.Groups) > 0 {
		folds.Origin, units, unit = fmt.Sprintf("by group, stratified with seed %d", seed), len(deal.groups(known)), "groups"
	}
	if count < 2 || units < max(count, 4) {
		return nil, fmt.Errorf("%s has %d %s, which cannot be divided into %d folds", d.Name, units, unit, max(count, 4))
	}
	folds.All = deal.folds(deal.hands(known, count))
	return folds, nil
}

// dealer divides graphs at random.
type dealer struct {
	*Dataset
	random *rand.Rand
	// The parts get equal shares of each stratum, and within one of each range of values. Either may be nil.
	strata []int
	values []float64
}

func newDealer(d *Dataset, seed uint64) dealer {
	deal := dealer{d, rand.New(rand.NewPCG(seed, 0)), d.Classes, d.Values}
	if len(d.Targets) > 0 {
		deal.strata, deal.values = d.rarestTargets()
	}
	return deal
}

// folds makes each part the test graphs of a fold.
func (d dealer) folds(tests [][]int) (all []Fold) {
	for i, test := range tests {
		train, validation := d.holdOut(slices.Concat(slices.Concat(tests[:i]...), slices.Concat(tests[i+1:]...)))
		all = append(all, Fold{i, train, validation, test})
	}
	return all
}

func (d dealer) holdOut(graphs []int) (most, tenth []int) {
	hands := d.hands(graphs, 10)
	if len(hands[1]) == 0 { // one graph or one group
		return hands[0], nil
	}
	// The first hand has the largest group, such as the molecules with no ring. If that is far more than
	// a tenth, it is better trained on.
	distance := func(hand []int) int { return max(10*len(hand)-len(graphs), len(graphs)-10*len(hand)) }
	held := 0
	for at := 1; at < len(hands) && len(d.Groups) > 0 && 5*len(hands[0]) > len(graphs); at++ {
		if len(hands[at]) > 0 && distance(hands[at]) < distance(hands[held]) {
			held = at
		}
	}
	return slices.Concat(slices.Concat(hands[:held]...), slices.Concat(hands[held+1:]...)), hands[held]
}

// hands takes every nth of the graphs, in the order of their targets and otherwise shuffled.
func (d dealer) hands(graphs []int, n int) [][]int {
	d.random.Shuffle(len(graphs), func(i, j int) { graphs[i], graphs[j] = graphs[j], graphs[i] })
	if len(d.Groups) > 0 {
		return d.handsOfGroups(graphs, n)
	}
	slices.SortStableFunc(graphs, func(a, b int) int {
		if len(d.values) > 0 && d.class(a) == d.class(b) {
			return cmp.Compare(d.values[a], d.values[b])
		}
		return d.class(a) - d.class(b)
	})
	hands := make([][]int, n)
	for i, graph := range graphs {
		hands[i%n] = append(hands[i%n], graph)
	}
	return hands
}

func (d dealer) class(graph int) int {
	if len(d.strata) == 0 {
		return 0
	}
	return d.strata[graph]
}

func (d dealer) groups(graphs []int) (groups [][]int) {
	position := map[string]int{}
	for _, i := range graphs {
		at, seen := position[d.Groups[i]]
		if !seen {
			at, position[d.Groups[i]], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], i)
	}
	return groups
}

// handsOfGroups gives each group, the largest first, to the hand that has the fewest of its classes.
func (d dealer) handsOfGroups(graphs []int, n int) [][]int {
	groups, hands, held := d.groups(graphs), make([][]int, n), map[[2]int]int{}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	for _, group := range groups {
		best, lowest := 0, math.MaxInt
		for hand := range hands {
			alike := 0
			for _, i := range group {
				alike += held[[2]int{hand, d.class(i)}]
			}
			if alike < lowest || alike == lowest && len(hands[hand]) < len(hands[best]) {
				best, lowest = hand, alike
			}
		}
		hands[best] = append(hands[best], group...)
		for _, i := range group {
			held[[2]int{best, d.class(i)}]++
		}
	}
	return hands
}
