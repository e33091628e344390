package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg/exact"
)

const (
	// A series ends when its terms are negligible beside its sum.
	negligible = 1e-15
	maxTerms   = 1 << 20
	maxEntries = 1 << 29
)

var (
	errSlow     = errors.New("λ is so near its limit that a million terms do not reach the sum")
	errOverflow = errors.New("the kernel is too large for float64: use a smaller λ")
)

// Matrix returns the kernel of each of rows with each of columns, or with each of rows if columns is
// nil. It sums the series in float64, and suits large graphs. Similarity, Start and Stop must be nil.
// Labels are compared as their files spell them, and column by column where those have names.
//
// If any pair diverges, the error is a *DivergenceError with the limit that holds for all.
func Matrix(ctx context.Context, rows, columns []*data.Graph, o Options) (*mat.Dense, error) {
	rows, columns, err := scaledFor(o, rows, columns)
	if err != nil {
		return nil, err
	}
	return matrix(ctx, rows, columns, o)
}

// scaledFor standardises the attributes if the options read them. Columns that are nil stay so.
func scaledFor(o Options, rows, columns []*data.Graph) (left, right []*data.Graph, err error) {
	switch {
	case !o.Attributed || len(rows) == 0 || columns != nil && len(columns) == 0:
		return rows, columns, nil
	case columns == nil:
		_, left, err = standardised(nil, rows)
		return left, nil, err
	}
	return standardised(rows, columns)
}

// matrix is Matrix for graphs from scaledFor.
func matrix(ctx context.Context, rows, columns []*data.Graph, o Options) (*mat.Dense, error) {
	if o.Similarity != nil || o.Start != nil || o.Stop != nil {
		return nil, errors.New("the options Similarity, Start and Stop describe one pair of graphs: use Exact")
	}
	same := columns == nil
	if same {
		columns = rows
	}
	if len(rows) == 0 || len(columns) == 0 {
		return nil, errors.New("there are no graphs")
	}
	if len(rows)*len(columns) > maxEntries {
		return nil, fmt.Errorf("a matrix of %d by %d graphs is above the limit of %d entries", len(rows), len(columns), maxEntries)
	}
	rowRadius, columnRadius := data.LargestRadius(rows), data.LargestRadius(columns)
	err := checkLambda(o.Lambda, rowRadius*columnRadius)
	_, mayDiverge := errors.AsType[*DivergenceError](err)
	switch {
	case (o.Labelled || o.Attributed) && (err == nil || mayDiverge): // similarities weaken edges, so λ may yet do
		return pairwiseMatrix(ctx, rows, columns, same, mayDiverge, o)
	case err != nil:
		return nil, err
	}
	return plainMatrix(ctx, rows, columns, o, cmp.Or(columnRadius, 1)/cmp.Or(rowRadius, 1))
}

// Normalised is Matrix with each entry divided by the roots of both graphs' kernels with themselves,
// so those must converge too.
func Normalised(ctx context.Context, rows, columns []*data.Graph, o Options) (*mat.Dense, error) {
	rows, columns, err := scaledFor(o, rows, columns)
	if err != nil {
		return nil, err
	}
	m, err := matrix(ctx, rows, columns, o)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(rows, columns)
	roots, tightest := make([]float64, len(all)), (*DivergenceError)(nil)
	for i := range all {
		own, err := matrix(ctx, all[i:i+1], nil, o)
		switch diverges, is := errors.AsType[*DivergenceError](err); {
		case err == nil:
			roots[i] = math.Sqrt(own.At(0, 0))
		case !is:
			return nil, err
		case tightest == nil || diverges.Limit < tightest.Limit:
			tightest = diverges
		}
	}
	if tightest != nil {
		return nil, tightest
	}
	for i := range rows { // Dense.Apply would take a copy of the matrix
		row := m.RawRowView(i)
		for j := range row {
			row[j] = row[j] / roots[i] / roots[(len(rows)+j)%len(all)]
		}
		if columns == nil && roots[i] > 0 {
			row[i] = 1 // and not a rounding above it, whose distance √(2 − 2k) would not be a number
		}
	}
	return m, nil
}

// plainMatrix uses that without labels, two graphs have as many common walks of a length as the
// product of their own counts. So the matrix is a sum of products of [lengths, graphs] tables.
// λ is shared between the two sides in the given ratio, so that neither side's counts overflow.
func plainMatrix(ctx context.Context, rows, columns []*data.Graph, o Options, ratio float64) (*mat.Dense, error) {
	const lengths = 64
	nextLeft := walkCounter(rows, math.Sqrt(o.Lambda*ratio), o.Probabilistic)
	nextRight := walkCounter(columns, math.Sqrt(o.Lambda/ratio), o.Probabilistic)
	sum := mat.NewDense(len(rows), len(columns), nil)
	for range 2 * maxTerms / lengths { // the bounds are loose where λ is near its limit
		left, leftBounds := nextLeft(lengths)
		right, rightBounds := nextRight(lengths)

		// These bound what each length adds to any entry, as a fraction of that entry's first term.
		bounds := floats.MulTo(make([]float64, lengths), leftBounds, rightBounds)
		needed := lengths
		for needed > 0 && floats.Sum(bounds[needed-1:]) <= negligible {
			needed--
		}
		if needed > 0 {
			addProduct(sum, left, right, needed)
		}
		switch total := floats.Sum(bounds); {
		case math.IsNaN(total) || math.IsInf(total, 0) || needed == 0 && math.IsInf(mat.Max(sum), 0):
			return nil, errOverflow
		case needed == 0:
			return sum, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
	return nil, errSlow
}

// addProduct adds leftᵀ·right to sum, from the first so many rows of both.
func addProduct(sum, left, right *mat.Dense, lengths int) {
	a, b := left.RawMatrix(), right.RawMatrix()
	a.Rows, b.Rows = lengths, lengths
	blas64.Gemm(blas.Trans, blas.NoTrans, 1, a, b, 1, sum.RawMatrix())
}

// walkCounter returns a function that gives the decayed walk counts [lengths, graphs] of the next lengths.
// For each length it also gives the largest ratio of a graph's count to that of length 0.
func walkCounter(graphs []*data.Graph, decay float64, probabilistic bool) func(lengths int) (counts *mat.Dense, bounds []float64) {
	all, firsts := make([]*exact.Series, len(graphs)), make([]float64, len(graphs))
	for i, g := range graphs {
		all[i] = exact.NewSeries(decay, g.MulVec, uniformStart(g.Order(), probabilistic))
		firsts[i] = floats.Sum(all[i].Term)
	}
	return func(lengths int) (*mat.Dense, []float64) {
		counts, bounds := mat.NewDense(lengths, len(graphs), nil), make([]float64, lengths)
		for i, series := range all {
			for l := range lengths {
				count := floats.Sum(series.Term)
				counts.Set(l, i, count)
				bounds[l] = max(bounds[l], count/firsts[i])
				series.Advance()
			}
		}
		return counts, bounds
	}
}

// uniformStart returns p times the value of q on n vertices, so that the sum of a term is qᵀ(λW)ˡp.
func uniformStart(n int, probabilistic bool) []float64 {
	start := 1.0
	if probabilistic {
		start /= float64(n) * float64(n)
	}
	return slices.Repeat([]float64{start}, n)
}

// pairwiseMatrix sums each pair's series. If λ may be too large, it first finds the limit that holds for all pairs.
func pairwiseMatrix(ctx context.Context, rows, columns []*data.Graph, symmetric, mayDiverge bool, o Options) (*mat.Dense, error) {
	all, err := colour(slices.Concat(rows, columns), o)
	if err != nil {
		return nil, err
	}
	left, right := all[:len(rows)], all[len(rows):]
	m := mat.NewDense(len(rows), len(columns), nil)
	if mayDiverge {
		if err := eachProduct(ctx, m, left, right, symmetric, (*product).radius); err != nil {
			return nil, err
		}
		if err := checkLambda(o.Lambda, mat.Max(m)); err != nil {
			return nil, err
		}
	}
	sum := func(p *product) (float64, error) { return p.sumSeries(ctx, o) }
	if err := eachProduct(ctx, m, left, right, symmetric, sum); err != nil {
		return nil, err
	}
	return m, nil
}

// eachProduct fills m with a value of each pair's product graph, on all cores.
func eachProduct(ctx context.Context, m *mat.Dense, rows, columns []coloured, symmetric bool, value func(*product) (float64, error)) error {
	fill := func(i, j int) error {
		p, err := newProduct(rows[i], columns[j])
		if err != nil {
			return err
		}
		v, err := value(p)
		m.Set(i, j, v)
		if symmetric {
			m.Set(j, i, v)
		}
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range rows {
		group.Go(func() (err error) {
			for j := 0; err == nil && j < len(columns) && (j <= i || !symmetric); j++ {
				if err = ctx.Err(); err == nil {
					err = fill(i, j)
				}
			}
			return err
		})
	}
	return group.Wait()
}
