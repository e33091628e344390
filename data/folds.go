package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// StratifiedFolds deals the graphs into count test parts with equal shares of each class. A tenth
// of each fold's other graphs, stratified too, is its validation part.
func StratifiedFolds(d *Dataset, count int, seed uint64) (*Folds, error) {
	if len(d.Classes) == 0 {
		return nil, fmt.Errorf("%s has no classes", d.Name)
	}
	if count < 2 || len(d.Graphs) < max(count, 4) {
		return nil, fmt.Errorf("%s has %d graphs, which cannot be divided into %d folds", d.Name, len(d.Graphs), count)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	// deal takes every nth of the graphs, shuffled within each class.
	deal := func(graphs []int, n int) [][]int {
		random.Shuffle(len(graphs), func(i, j int) { graphs[i], graphs[j] = graphs[j], graphs[i] })
		slices.SortStableFunc(graphs, func(a, b int) int { return d.Classes[a] - d.Classes[b] })
		hands := make([][]int, n)
		for i, graph := range graphs {
			hands[i%n] = append(hands[i%n], graph)
		}
		return hands
	}
	folds := &Folds{Origin: fmt.Sprintf("stratified with seed %d, not published", seed)}
	tests := deal(random.Perm(len(d.Graphs)), count)
	for i, test := range tests {
		rest := deal(slices.Concat(slices.Concat(tests[:i]...), slices.Concat(tests[i+1:]...)), 10)
		folds.All = append(folds.All, Fold{i, slices.Concat(rest[1:]...), rest[0], test})
	}
	return folds, nil
}
