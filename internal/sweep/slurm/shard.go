// Package slurm divides an experiment's jobs among machines, and submits them to Slurm.
package slurm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is every Count-th job, from the one at Index. It is a flag.
type Shard struct{ Index, Count int }

// Has reports whether the job at a position belongs to the shard.
func (s Shard) Has(position int) bool { return position%s.Count == s.Index }

// Set reads I/N. Shard N is shard 0, so that an engine may count from either 0 or 1.
func (s *Shard) Set(text string) error {
	above, below, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(above)
	count, errCount := strconv.Atoi(below)
	if errIndex != nil || errCount != nil || count < 1 || index < 0 || index > count {
		return errors.New("it must be I/N, with I from 0 to N − 1 or from 1 to N")
	}
	*s = Shard{index % count, count}
	return nil
}

// Type names the flag's value.
func (s *Shard) Type() string { return "I/N" }

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}
