package graphalg

import (
	"slices"
	"testing"
)

func TestASearchFindsTheDistanceFromTheNearestRoot(t *testing.T) {
	s := NewSearch([][]int32{{1}, {0, 2}, {1, 3}, {2}, {}}) // a path, and an isolated vertex
	for _, c := range []struct{ roots, want []int32 }{
		{[]int32{0}, []int32{0, 1, 2, 3, -1}},
		{[]int32{4}, []int32{-1, -1, -1, -1, 0}},
		{[]int32{0, 3}, []int32{0, 1, 1, 0, -1}},
	} {
		s.Run(c.roots...)
		if !slices.Equal(s.Distance, c.want) {
			t.Errorf("from %v: got %v, want %v", c.roots, s.Distance, c.want)
		}
	}
}

func TestASetIsNamedByItsLowestMember(t *testing.T) {
	s := NewSets(4)
	s.Join(3, 2)
	s.Join(1, 3)
	if got := s.Find(2); got != 1 {
		t.Errorf("got %d, want 1", got)
	}
	if s.Join(1, 2) {
		t.Error("1 and 2 were joined twice")
	}
}
