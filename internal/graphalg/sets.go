package graphalg

// Sets divides the numbers below its length into disjoint sets. It is a union-find forest.
type Sets []int

// NewSets returns a set for each of the numbers from 0 to n−1.
func NewSets(n int) Sets {
	parents := make(Sets, n)
	for i := range parents {
		parents[i] = i
	}
	return parents
}

// Find returns the lowest member of i's set.
func (s Sets) Find(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// Join merges the sets of i and j, and reports whether they were two.
func (s Sets) Join(i, j int) bool {
	a, b := s.Find(i), s.Find(j)
	s[max(a, b)] = min(a, b)
	return a != b
}
