package data

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/grwnn/grwnn/data/internal/text"
)

// Fold divides graphs, named by their position in a dataset, into three splits.
type Fold struct {
	// Number is the fold's position among its Folds. It enters the seed of a training.
	Number int
	// Train fits the weights, Validation chooses among epochs and settings, and Test only scores.
	Train, Validation, Test []int
}

// Check returns an error unless the splits are disjoint and lie within a dataset of so many graphs.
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

// Digest identifies the splits of every fold.
func (f *Folds) Digest() string {
	return digest(func(h *bufio.Writer) {
		for _, fold := range f.All {
			for _, split := range [][]int{fold.Train, fold.Validation, fold.Test} {
				putWhole(h, len(split))
				putWhole(h, split...)
			}
		}
	})
}

// ReadFolds reads folds for a dataset of so many graphs, in the JSON layout of Errica et al.
// (ICLR 2020). The name is for errors, and becomes the Origin.
func ReadFolds(r io.Reader, name string, graphs int) (*Folds, error) {
	content, err := io.ReadAll(text.Decode(r))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var stored []struct {
		Test      []int
		Selection []struct{ Train, Validation []int } `json:"model_selection"`
	}
	if err := json.Unmarshal(content, &stored); err != nil {
		return nil, text.JSONError(name, content, err)
	}
	file := text.Place{File: name}
	if len(stored) == 0 {
		return nil, file.Fault("there are no folds")
	}
	folds := &Folds{Origin: name}
	for i, s := range stored {
		if len(s.Selection) == 0 || len(s.Selection[0].Validation) == 0 || len(s.Test) == 0 {
			return nil, file.Fault("fold %d lacks its test or model_selection graphs", i)
		}
		fold := Fold{i, s.Selection[0].Train, s.Selection[0].Validation, s.Test}
		if err := fold.Check(graphs); err != nil {
			return nil, file.Located(err)
		}
		folds.All = append(folds.All, fold)
	}
	return folds, nil
}

// StratifiedFolds deals the graphs whose target is known into count test splits, with equal fractions of
// each class or each range of values. A tenth of each fold's other graphs, stratified too, is its
// validation split. Each of the dataset's Groups stays in one split. So do identical graphs, except
// under SplitTwins and in the paper's datasets.
//
// A count of zero means ten, or fewer if there are too few groups to give each split both of two classes.
func StratifiedFolds(d *Dataset, count int, seed uint64) (*Folds, error) {
	if d.Task() == "" {
		return nil, fmt.Errorf("%s has no classes or other targets", d.Name)
	}
	d = d.withTwinsGrouped()
	deal := newDealer(d, seed)
	known := slices.DeleteFunc(deal.random.Perm(len(d.Graphs)), func(i int) bool { return !d.HasTarget(i) })
	units := deal.units(known)
	count = cmp.Or(count, deal.usualCount(known))
	if count < 2 || units < max(count, fewestGroups) {
		return nil, d.tooFewForFolds(units, max(count, fewestGroups))
	}
	folds := &Folds{Origin: fmt.Sprintf("stratified with seed %d, not published", seed), All: deal.folds(deal.hands(known, count))}
	if len(d.Groups) > 0 {
		folds.Origin = fmt.Sprintf("by %s, stratified with seed %d", d.groupedBy(), seed)
	}
	return folds, nil
}

// fewestGroups leaves a fold one to test, one to validate and two to train on.
const fewestGroups = 4

func (d *Dataset) groupedBy() string { return cmp.Or(strings.Join(d.GroupedBy, " and "), "group") }

func (d *Dataset) tooFewForFolds(units, count int) error {
	if len(d.Groups) == 0 {
		return fmt.Errorf("%s has %d graphs with a target, which cannot be divided into %d folds", d.Name, units, count)
	}
	remedy := `ReadOptions.Group = "none" gives plain folds`
	switch {
	case d.TargetName == "" && len(d.Targets) == 0: // it was not read from a file
		remedy = "Dataset.SplitTwins lets folds divide identical graphs"
	case slices.Contains(d.GroupedBy, byScaffold):
		remedy = `ReadOptions.Group = "graph" keeps only identical molecules and their salts together, and ` + remedy
	case len(d.GroupedBy) > 1:
		remedy += `, and ReadOptions.Group = "COLUMN,none" keeps only a column's groups`
	}
	return fmt.Errorf("%s has %s by %s, which cannot be divided into %d folds: %s", d.Name, english.Plural(units, "group", ""), d.groupedBy(), count, remedy)
}

// units counts the graphs, or their groups.
func (d dealer) units(graphs []int) int {
	if len(d.Groups) == 0 {
		return len(graphs)
	}
	return len(d.groups(graphs))
}

func (d dealer) usualCount(graphs []int) int {
	count := min(10, d.units(graphs))
	for class := 0; class < 2 && len(d.ClassNames) == 2; class++ {
		members := slices.DeleteFunc(slices.Clone(graphs), func(i int) bool { return d.Classes[i] != class })
		count = min(count, max(fewestGroups, d.units(members)))
	}
	return count
}

// dealer divides graphs at random.
type dealer struct {
	*Dataset
	random *rand.Rand
	// The splits get equal fractions of each stratum, and within one of each range of values. Either may be nil.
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

// folds makes each split the test graphs of a fold.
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
	held := 0
	if len(d.Groups) > 0 {
		held = d.nearATenth(hands, len(graphs))
	}
	return slices.Concat(slices.Concat(hands[:held]...), slices.Concat(hands[held+1:]...)), hands[held]
}

// nearATenth draws one of the hands that have about a tenth of the graphs, or else returns the nearest.
// The largest groups always get the first hands, so a fixed choice would keep one out of every training.
func (d dealer) nearATenth(hands [][]int, graphs int) (best int) {
	excess := func(at int) float64 { return math.Abs(math.Log(10 * float64(len(hands[at])) / float64(graphs))) }
	for _, at := range d.random.Perm(len(hands)) {
		if excess(at) <= math.Log(1.5) {
			return at
		}
		if excess(at) < excess(best) {
			best = at
		}
	}
	return best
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

func (d dealer) groups(graphs []int) [][]int {
	var names text.Numbering
	groups := make([][]int, len(graphs))
	for _, i := range graphs {
		at := names.Of(d.Groups[i])
		groups[at] = append(groups[at], i)
	}
	return groups[:len(names.Texts)]
}

// handsOfGroups gives each group, the largest first, to the hand that has the least of its classes.
// That is measured in fractions of each class, so that a rare one is spread as evenly as a common one.
func (d dealer) handsOfGroups(graphs []int, n int) [][]int {
	groups, hands, held := d.groups(graphs), make([][]int, n), map[[2]int]float64{}
	sizes := map[int]float64{}
	for _, i := range graphs {
		sizes[d.class(i)]++
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	for _, group := range groups {
		best, lowest := 0, math.Inf(1)
		for hand := range hands {
			alike := 0.0
			for _, i := range group {
				size := sizes[d.class(i)]
				alike += held[[2]int{hand, d.class(i)}] / (size * size)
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
