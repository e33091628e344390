package data

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Several scans of one person resemble each other and share a target, so a model that has seen one can
// score on the others by recognising the person. This file finds the subjects where no option names them.

// bidsSubjects returns a column of the subjects that the graphs' names give, unless none has several graphs.
func bidsSubjects(graphs []*Graph) []text.Column {
	subjects, met := text.Column{Name: "subject"}, map[string]bool{}
	for i, g := range graphs {
		subject := cmp.Or(draft.BIDSSubject(g.Name), fmt.Sprint("graph ", i+1))
		subjects.Texts, met[subject] = append(subjects.Texts, subject), true
	}
	if len(met) == len(graphs) {
		return nil
	}
	return []text.Column{subjects}
}

var wordOrNumber = regexp.MustCompile(`\pL+|\d+`)

// mostParts bounds the words and numbers of a name that are looked at.
const mostParts = 8

// partsOfNames returns a column for each run of words and numbers in the graphs' names. So P01_visit2
// has P, 01, P01, P01_visit and so on.
func partsOfNames(graphs []*Graph) (columns []text.Column) {
	parts, most := make([][][]int, len(graphs)), 0
	for i, g := range graphs {
		parts[i] = wordOrNumber.FindAllStringIndex(g.Name, mostParts)
		most = max(most, len(parts[i]))
	}
	for from := range most {
		for to := from; to < most && to-from+1 < most; to++ {
			texts := make([]string, len(graphs))
			for i, g := range graphs {
				texts[i] = g.Name
				if to < len(parts[i]) {
					texts[i] = g.Name[parts[i][from][0]:parts[i][to][1]]
				}
			}
			columns = append(columns, text.Column{Name: "the part " + texts[0] + " of a name such as " + graphs[0].Name, Texts: texts})
		}
	}
	return columns
}

// likelySubjects returns the candidate with the largest groups that behave as subjects do, or nothing.
func (d *Dataset) likelySubjects(candidates []text.Column) (best []text.Column) {
	fewest := len(d.Graphs)
	for _, s := range candidates {
		names, groups := s.Categories()
		_, fractions, _ := s.Looks()
		if len(names) >= fewest || fractions > 0 || slices.Contains(names, "") {
			continue
		}
		if slices.ContainsFunc(d.eachTarget(), func(only *Dataset) bool { return only.sharesTargets(groups, len(names)) }) {
			best, fewest = []text.Column{s}, len(names)
		}
	}
	return best
}

const (
	// fewestSubjects is the least for each class. Fewer groups are rather kinds of graph, such as subtypes of a disease.
	fewestSubjects = 3
	// fewestRepeats is the least number of graphs whose subject has had one before.
	fewestRepeats = 10
)

// sharesTargets reports whether the graphs of a group differ in their target less than half as much as any two do.
func (d *Dataset) sharesTargets(groups []int, count int) bool {
	if count < fewestSubjects*max(2, len(d.ClassNames)) {
		return false
	}
	latest := map[int]int{}
	within, repeats := 0.0, 0
	for i, group := range groups {
		if !d.HasTarget(i) {
			continue
		}
		if earlier, met := latest[group]; met {
			within += d.targetDistance(i, earlier)
			repeats++
		}
		latest[group] = i
	}
	return repeats >= fewestRepeats && 2*within/float64(repeats) < d.meanTargetDistance()
}

// targetDistance is the squared difference of two graphs' values, or 1 if their classes differ.
func (d *Dataset) targetDistance(i, j int) float64 {
	switch {
	case d.Task() == Regression:
		return (d.Values[i] - d.Values[j]) * (d.Values[i] - d.Values[j])
	case d.Classes[i] != d.Classes[j]:
		return 1
	}
	return 0
}

// meanTargetDistance is the mean of that over all pairs of graphs.
func (d *Dataset) meanTargetDistance() float64 {
	if d.Task() == Regression {
		return 2 * stat.PopVariance(slices.DeleteFunc(slices.Clone(d.Values), math.IsNaN), nil)
	}
	counts := d.classCounts()
	return 1 - floats.Dot(counts, counts)/math.Pow(floats.Sum(counts), 2)
}

func (d *Dataset) classCounts() []float64 {
	counts := make([]float64, len(d.ClassNames))
	for _, class := range d.Classes {
		if class >= 0 {
			counts[class]++
		}
	}
	return counts
}
