package text

import "slices"

// Numbering gives each text a number.
type Numbering struct {
	Texts   []string
	Numbers map[string]int
}

// Of returns the number of a text. A new text gets the next one.
func (n *Numbering) Of(text string) int {
	number, known := n.Numbers[text]
	if !known {
		if n.Numbers == nil {
			n.Numbers = map[string]int{}
		}
		number = len(n.Texts)
		n.Numbers[text] = number
		n.Texts = append(n.Texts, text)
	}
	return number
}

// OfAnySpelling is Of, except that a truth value takes the number of a known spelling of it.
func (n *Numbering) OfAnySpelling(text string) int {
	if _, known := n.Numbers[text]; !known && TruthOf(text) != "" {
		at := slices.IndexFunc(n.Texts, func(other string) bool { return TruthOf(other) == TruthOf(text) })
		if at >= 0 {
			return at
		}
	}
	return n.Of(text)
}
