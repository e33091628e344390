package format

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data/internal/text"
)

// readNumPy reads an adjacency matrix [n, n], or a stack of them as [graphs, n, n] or [n, n, graphs].
func (r *Reader) readNumPy(name string) error {
	at := text.Place{File: name}
	stack, err := openMatrixStack(r.files, name)
	if err != nil {
		return at.Located(err)
	}
	unnamed := &matrixText{rows: slices.Repeat([]matrixRow{{at: at}}, stack.order)}
	for graph := range stack.count {
		t, err := r.newEdgeTable(r.vertexTableOf(name), false)
		if err != nil {
			return err
		}
		a, err := stack.matrix(graph, r.Options.KeepSelfLoops)
		if err != nil {
			return at.Located(err)
		}
		if err := t.addMatrix(unnamed, a, 0); err != nil {
			return err
		}
	}
	return nil
}

// matrixStack is an array of count square matrices.
type matrixStack struct {
	values       reflect.Value // a slice of numbers or of truth values
	count, order int
	// The distances in values from one graph, row and column to the next.
	graphStride, rowStride, columnStride int
}

func openMatrixStack(files fs.FS, name string) (s matrixStack, err error) {
	defer func() {
		if recover() != nil { // the library panics on some damaged headers
			err = npy.ErrInvalidNumPyFormat
		}
	}()
	content, err := text.ReadBytes(files, name, text.MaxFileBytes)
	if err != nil {
		return s, err
	}
	r, err := npy.NewReader(bytes.NewReader(content))
	if err != nil {
		return s, err
	}
	header := r.Header.Descr
	entry := npy.TypeFrom(header.Type)
	if entry == nil || entry.Kind() != reflect.Bool && !entry.ConvertibleTo(reflect.TypeFor[float64]()) {
		return s, fmt.Errorf("the array's type is %.20q, and only real numbers of the usual sizes are read: save it with astype(float)", strings.Trim(header.Type, "'"))
	}
	if err := s.layOut(header.Shape, header.Fortran); err != nil {
		return s, err
	}
	if s.count > len(content)/(s.order*s.order*int(entry.Size())) {
		return s, errors.New("the file is cut short")
	}
	values := reflect.New(reflect.SliceOf(entry))
	err = r.Read(values.Interface())
	s.values = values.Elem()
	return s, err
}

// layOut finds the axes of the graphs, the rows and the columns.
func (s *matrixStack) layOut(shape []int, columnMajor bool) error {
	axes := shape
	if len(shape) == 2 {
		axes = []int{1, shape[0], shape[1]}
	}
	if len(axes) != 3 || slices.Min(axes) < 1 || axes[1] != axes[2] && (len(shape) == 2 || axes[1] != axes[0]) {
		return fmt.Errorf("the array has the shape %v, and is neither a square adjacency matrix nor a stack of them", shape)
	}
	strides := []int{axes[1] * axes[2], axes[2], 1}
	if columnMajor {
		strides = []int{1, axes[0], axes[0] * axes[1]}
	}
	graphs, rows, columns := 0, 1, 2
	if axes[1] != axes[2] {
		graphs, rows, columns = 2, 0, 1
	}
	s.count, s.order = axes[graphs], axes[rows]
	s.graphStride, s.rowStride, s.columnStride = strides[graphs], strides[rows], strides[columns]
	return checkMatrixRows(s.order)
}

// matrix returns one of the stack. Its diagonal may be infinite or NaN unless it is kept.
func (s matrixStack) matrix(graph int, withDiagonal bool) (*mat.Dense, error) {
	a := mat.NewDense(s.order, s.order, nil)
	for v := range s.order {
		for u := range s.order {
			if u == v && !withDiagonal {
				continue
			}
			x := asFloat(s.values.Index(graph*s.graphStride + v*s.rowStride + u*s.columnStride))
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return nil, fmt.Errorf("the entry [%d, %d] of matrix %d is %v, which is not a finite number", v, u, graph+1, x)
			}
			a.Set(v, u, x)
		}
	}
	return a, nil
}

func asFloat(entry reflect.Value) float64 {
	switch {
	case entry.CanFloat():
		return entry.Float()
	case entry.CanInt():
		return float64(entry.Int())
	case entry.CanUint():
		return float64(entry.Uint())
	case entry.Bool():
		return 1
	}
	return 0
}
