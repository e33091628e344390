package data_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/grwnn/grwnn/data"
)

// npyFile writes an array as numpy.save does.
func npyFile(kind, fortran, shape string, values any) []string {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", kind, fortran, shape))
	file := bytes.NewBufferString("\x93NUMPY\x01\x00\x76\x00" + header)
	_ = binary.Write(file, binary.LittleEndian, values) // a buffer takes every write
	return one("m.npy", file.String())
}

func TestNumPyArrays(t *testing.T) {
	const two = "1: 0 1; 0-1*3\n2: 0 1; 0-1*4\n3: 0 1; 0-1*5"
	oneWay := []float32{0, 2, 0, 0}
	checkReadings(t, map[string]reading{
		"a matrix":         {files: npyFile("<f8", "False", "2, 2", []float64{math.Inf(1), 0.5, 0.5, math.NaN()}), want: "m: 0 1; 0-1*0.5"},
		"truth values":     {files: npyFile("|b1", "False", "2, 2", []bool{false, true, true, false}), want: "m: 0 1; 0-1"},
		"row by row":       {files: npyFile("<f4", "False", "2, 2", oneWay), options: data.ReadOptions{Directed: true}, want: "m: 0 1; 0>1*2"},
		"column by column": {files: npyFile("<f4", "True", "2, 2", oneWay), options: data.ReadOptions{Directed: true}, want: "m: 0 1; 1>0*2"},
		"graphs first":     {files: npyFile("<i8", "False", "3, 2, 2", []int64{0, 3, 3, 0, 0, 4, 4, 0, 0, 5, 5, 0}), want: two},
		"graphs last":      {files: npyFile("|u1", "False", "2, 2, 3", []uint8{0, 0, 0, 3, 4, 5, 3, 4, 5, 0, 0, 0}), want: two},
	})
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		"neither a square":     npyFile("<f4", "False", "1, 4", oneWay),
		"only real numbers":    npyFile("|O", "False", "2, 2", oneWay),
		"cut short":            npyFile("<f4", "False", "1000000000, 2, 2", oneWay),
		"above the limit":      npyFile("<f4", "False", "9000, 9000", oneWay),
		"not a finite":         npyFile("<f8", "False", "2, 2", []float64{0, math.NaN(), 1, 0}),
		"ReadOptions.Negative": npyFile("<f8", "False", "2, 2", []float64{0, -1, -1, 0}),
		"not a valid NumPy":    one("m.npy", "0,1,0\n1,0,1\n0,1,0\n"),
	})
}

func FuzzNumPy(f *testing.F) {
	fuzzFile(f, "m.npy", npyFile("<f4", "False", "2, 2", []float32{0, 2, 2, 0})[1], npyFile("|u1", "True", "1, 2, 2", []uint8{0, 1, 1, 0})[1])
}
