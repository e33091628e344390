package task

import (
	"fmt"
	"slices"
	"strings"
)

// rareRatio is how many times commoner the largest class must be for a class to count as rare.
const rareRatio = 4

// Missed describes the rare classes of which fewer than half were found, by a confusion matrix.
// Target is empty unless there are several.
func Missed(target string, classes []string, confusion [][]int) (found []string) {
	if len(confusion) != len(classes) {
		return nil
	}
	members := make([]int, len(confusion))
	for class, row := range confusion {
		for _, count := range row {
			members[class] += count
		}
	}
	for class, count := range members {
		if rareRatio*count > slices.Max(members) || 2*confusion[class][class] >= count {
			continue
		}
		text := fmt.Sprintf("%d of %d in the class %q", confusion[class][class], count, classes[class])
		if target != "" {
			text += " of " + target
		}
		found = append(found, text)
	}
	return found
}

// RareNotice returns the notice for what Missed found, with the remedy, or "" if it found nothing.
func RareNotice(missed []string, classWeights string, takesWeights bool) string {
	if len(missed) == 0 {
		return ""
	}
	if len(missed) > 4 {
		missed = append(missed[:3:3], fmt.Sprintf("and under half in %d more", len(missed)-3))
	}
	remedy := "--class-weights balanced finds more, at the price of more false alarms"
	if !takesWeights {
		remedy = "With a network in place of the kernel, " + remedy
	} else if classWeights != "" {
		remedy = "A larger weight, as in --class-weights CLASS=50, finds more, at the price of more false alarms"
	}
	return fmt.Sprintf("The model misses most test graphs of a rare class, which accuracy hides: it finds %s. %s.", strings.Join(missed, ", "), remedy)
}
