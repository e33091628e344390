// Package slurm divides an experiment's jobs among machines, and submits them to Slurm.
package slurm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is every Count-th block of jobs, from the one at Index. A Block of zero means single jobs. It is a flag.
type Shard struct{ Index, Count, Block int }

// Has reports whether the job at a position belongs to the shard.
func (s Shard) Has(position int) bool { return shardOf(position, s.Count, s.Block) == s.Index }

func shardOf(position, shards, block int) int { return position / max(block, 1) % shards }

// Set reads I/N, or I/NxB for blocks. Shard N is shard 0, so that an engine may count from either 0 or 1.
func (s *Shard) Set(text string) error {
	fraction, times, inBlocks := strings.Cut(text, "x")
	above, below, _ := strings.Cut(fraction, "/")
	index, errIndex := strconv.Atoi(above)
	count, errCount := strconv.Atoi(below)
	if errIndex != nil || errCount != nil || count < 1 || index < 0 || index > count {
		return errors.New("it must be I/N, with I from 0 to N − 1 or from 1 to N")
	}
	block, _ := strconv.Atoi(times)
	if inBlocks && block < 1 {
		return errors.New("in I/NxB, the block B must be a positive number of runs")
	}
	*s = Shard{index % count, count, block}
	return nil
}

// Type names the flag's value.
func (s *Shard) Type() string { return "I/N" }

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprint(s.Index, "/", divisor(s.Count, s.Block))
}

// divisor writes what follows the slash.
func divisor(count, block int) string {
	if block == 0 {
		return strconv.Itoa(count)
	}
	return fmt.Sprint(count, "x", block)
}
