package task

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task/metric"
)

// Names are learnt by the rules of the Open Graph Benchmark's ogbg-code2.
const (
	vocabularySize = 5000
	positions      = 5
	unknown, end   = "__UNK__", "__EOS__"
)

// vocabulary ranks words by their count, and then by their first appearance.
func vocabulary(d *data.Dataset, train []int) (words []string) {
	counts := map[string]int{}
	for _, i := range train {
		for _, word := range d.Words[i] {
			if counts[word]++; counts[word] == 1 {
				words = append(words, word)
			}
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return counts[b] - counts[a] })
	return append(words[:min(len(words), vocabularySize)], unknown, end)
}

// spell returns the number of a word for each position.
func (t *Targets) spell(words []string) []float32 {
	numbers := slices.Repeat([]float32{float32(t.numbers[end])}, positions)
	for position, word := range words[:min(len(words), positions)] {
		number, known := t.numbers[word]
		if !known {
			number = t.numbers[unknown]
		}
		numbers[position] = float32(number)
	}
	return numbers
}

// words takes the best word at each position, up to the first end.
func (t Task) words(outputs []float64) (words []string) {
	for choices := range slices.Chunk(outputs, len(t.Names)) {
		word := t.Names[floats.MaxIdx(choices)]
		if word == end {
			break
		}
		words = append(words, word)
	}
	return words
}

func (t *Targets) commonestWords(train []int) []string {
	scores := make([]float64, 1+min(positions, len(t.Names)-2))
	for count := range scores {
		for _, i := range train {
			scores[count] += metric.F1(t.Names[:count], t.dataset.Words[i])
		}
	}
	return t.Names[:floats.MaxIdx(scores)]
}
