// Command gonames writes go-names, a dataset in the layout of ogbg-code2: the syntax trees of the functions
// in Go's standard library, each with its name as the target. It stands in for code2 in tests and
// benchmarks, and its scores say nothing about code2's.
//
//	go run ./data/internal/gonames FOLDER GRAPHS
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gomlx/gomlx/support/xslices"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gonames FOLDER GRAPHS")
	}
	count, err := strconv.Atoi(os.Args[2])
	if err == nil {
		err = write(os.Args[1], count)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// maxAttributes is about the size of code2's table.
const maxAttributes = 10_000

// write makes the folder dir/go-names. Each package's functions lie in one part of the split.
func write(dir string, count int) error {
	functions, err := collect(count)
	if err != nil {
		return err
	}
	parts, counts, kinds := map[string]string{}, map[string]int{}, map[string]int{}
	sizes := map[string]int{}
	for _, i := range rand.New(rand.NewPCG(0, 0)).Perm(count) {
		f := functions[i]
		if parts[f.project] == "" {
			parts[f.project] = "train"
			for _, part := range []string{"valid", "test"} {
				if 10*sizes[part] < sizes["train"] {
					parts[f.project] = part
				}
			}
		}
		sizes[parts[f.project]]++
	}
	for _, f := range functions {
		for _, v := range f.vertices {
			if kinds[v.kind]++; v.attribute != "" && parts[f.project] == "train" {
				counts[v.attribute]++
			}
		}
	}
	attributes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	attributes = append(attributes[:min(len(attributes), maxAttributes)], "__NONE__", "__UNK__")

	t := tables{}
	kind, attribute := t.mapping("type", slices.Sorted(maps.Keys(kinds))), t.mapping("attr", attributes)
	for i, f := range functions {
		t.add("raw/num-node-list", len(f.vertices))
		t.add("raw/num-edge-list", len(f.vertices)-1)
		t.add("raw/graph-label", f.words)
		t.add("split/project/"+parts[f.project], i)
		for at, v := range f.vertices {
			number, known := attribute[cmp.Or(v.attribute, "__NONE__")]
			if !known {
				number = attribute["__UNK__"]
			}
			t.add("raw/node-feat", kind[v.kind], number)
			t.add("raw/node_depth", v.depth)
			t.add("raw/node_dfs_order", at)
			if t.add("raw/node_is_attributed", min(1, len(v.attribute))); at > 0 {
				t.add("raw/edge", v.parent, at)
			}
		}
	}
	return t.save(filepath.Join(dir, "go-names"))
}

// tables holds gzipped CSV files by name. Writing to memory cannot fail.
type tables map[string]*table

type table struct {
	packed bytes.Buffer
	zipper *gzip.Writer
	rows   *csv.Writer
}

func (all tables) add(name string, cells ...any) {
	if all[name] == nil {
		t := &table{}
		t.zipper, _ = gzip.NewWriterLevel(&t.packed, gzip.BestSpeed)
		t.rows, all[name] = csv.NewWriter(t.zipper), t
	}
	_ = all[name].rows.Write(xslices.Map(cells, func(cell any) string { return fmt.Sprint(cell) }))
}

// mapping adds the table that numbers the texts, and returns the numbers.
func (all tables) mapping(column string, texts []string) map[string]int {
	name, numbers := "mapping/"+column+"idx2"+column, map[string]int{}
	all.add(name, column+" idx", column)
	for i, text := range texts {
		all.add(name, i, text)
		numbers[text] = i
	}
	return numbers
}

func (all tables) save(dir string) error {
	for name, t := range all {
		t.rows.Flush()
		path := filepath.Join(dir, name+".csv.gz")
		if err := errors.Join(t.zipper.Close(), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, t.packed.Bytes(), 0o644)); err != nil {
			return err
		}
	}
	// The ogb package needs both of these.
	return errors.Join(os.MkdirAll(filepath.Join(dir, "processed"), 0o755), os.WriteFile(filepath.Join(dir, "RELEASE_v1.txt"), nil, 0o644))
}
