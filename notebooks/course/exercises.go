package course

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
)

// fingerprint weighs each entry of a matrix differently.
func fingerprint(m *mat.Dense) (sum float64) {
	if m == nil {
		return 0
	}
	for i, x := range mat.DenseCopyOf(m).RawMatrix().Data {
		sum += x * math.Sqrt(float64(i+2))
	}
	return sum
}

var (
	// someS is a similarity of each vertex of G with each of H.
	someS = mat.NewDense(4, 3, []float64{0.9, 0.2, 0.5, 0.9, 0.2, 0.5, 0.3, 1, 0.3, 0.1, 0.4, 0.8})
	someZ = mat.NewDense(4, 3, []float64{1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233})
	// (I − M)⁻¹ is [[2, 1], [0, 2]].
	someM = mat.NewDense(2, 2, []float64{0.5, 0.25, 0, 0.5})
)

// explicitStep is 1 + λ·(left rightᵀ ⊙ A ⊗ H)·z with the whole matrix, where nil means all ones.
func explicitStep(left, right *mat.Dense) float64 {
	w, next := must(kernel.Product(G, H, kernel.Options{})), mat.NewDense(4, 3, nil)
	entry := func(m *mat.Dense, at int) float64 {
		if m == nil {
			return 1
		}
		return m.At(at/3, at%3)
	}
	next.Apply(func(v, i int, _ float64) float64 {
		sum := 0.0
		for to := range w.Neighbours(3*v + i) {
			sum += entry(right, to) * entry(someZ, to)
		}
		return 1 + 0.2*entry(left, 3*v+i)*sum
	}, next)
	return fingerprint(next)
}

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

var exercises = map[string]exercise{
	"1.1": number(4, map[float64]string{1: "A walk may visit a vertex twice. Look at A³, not A or A²."}),
	"1.2": number(24, map[float64]string{
		12: "Two edges can be walked together in two ways: u–v with i–j, or with j–i.", 48: "That counts each edge in both directions.",
	}),
	"1.3": function(func(f func(g, h *data.Graph, length int) float64) float64 { return f(G, Complete(5), 3) }, 38*320,
		map[float64]string{38 + 320: "Each walk in one graph pairs with each walk in the other: multiply."}),
	"2.1": number(1.0/6, map[float64]string{
		1.0 / 20: "The spectral radius of a regular graph is its degree, not its number of vertices.", 6: "That is the radius. The limit is one over it.",
	}),
	"2.2": number(50, map[float64]string{30: "The walks of length 0 count too.", 2.5: "That is one entry of z. The kernel adds all 20."}),
	"2.3": number(1.0/36, map[float64]string{1.0 / 45: "A hidden graph has no self-loops, so its degrees are at most c − 1."}),
	"3.1": function(func(f func(kxy, kxx, kyy float64) float64) float64 { return f(5, 7, 13) }, math.Sqrt(10),
		map[float64]string{10: "That is the squared distance.", math.Sqrt(15): "Expand ‖x − y‖²: the mixed term appears twice."}),
	"3.2": number(10, map[float64]string{18: "That is all walks of length 2. Take away those that step straight back.", 5: "Each direction is a walk of its own."}),
	"3.3": number(4110*4111/2, map[float64]string{4110 * 4110: "The matrix is symmetric.", 4110 * 4109 / 2: "Normalising needs the diagonal too."}),
	"4.1": function(func(f func(a, h, s, z *mat.Dense, lambda float64) *mat.Dense) float64 {
		return fingerprint(f(G.Adjacency(), H.Adjacency(), mat.DenseCopyOf(someS), mat.DenseCopyOf(someZ), 0.2))
	}, explicitStep(someS, someS), map[float64]string{
		explicitStep(someS, nil): "S enters twice: before the products as well.", explicitStep(nil, someS): "S enters twice: after the products as well.",
	}),
	"4.2": number(88, map[float64]string{87: "After 87 the error is still a little too large. Round up."}),
	"5.1": number(14400, map[float64]string{1440: "Both z and x bring a factor 1/(1 − 9λ)."}),
	"5.2": function(func(f func(m, q *mat.Dense) *mat.Dense) float64 {
		return fingerprint(f(mat.DenseCopyOf(someM), mat.NewDense(2, 1, []float64{3, 1})))
	}, fingerprint(mat.NewDense(2, 1, []float64{6, 5})),
		map[float64]string{fingerprint(mat.NewDense(2, 1, []float64{7, 2})): "That solves with M. The backward system has Mᵀ."}),
	"6.1": number(64*(10+5*32), map[float64]string{
		64 * (25 + 5*32): "An undirected graph with no self-loops has c·(c − 1)/2 edges.", 64 * 10: "Each hidden vertex has a feature vector too.",
	}),
	"6.2": number(sigmoid(1.1), map[float64]string{sigmoid(1.5): "The base belongs to the margin too.", 1.1: "That is the log-odds. Apply the sigmoid."}),
	"7.1": number(9, map[float64]string{
		5: "With 5 steps a walk still meets one mark at most.", 18: "A walk need not go round the large cycle, only from one mark to the next.",
	}),
	"7.2": number(11, map[float64]string{10: "0.2¹⁰ is still above 2⁻²⁴. Round up.", 23: "That is the answer for float64."}),
	"8.1": number(1376, map[float64]string{1344: "Each output has a bias too.", 704: "The layer reads the neighbours' sum as well as the vertex's own features."}),
	"8.2": function(fingerprint, fingerprint(column(6, 6, 9, 13.5)), map[float64]string{
		fingerprint(column(7.5, 6, 9, 9)):   "That is the mean of the neighbours alone. The vertex's own row counts too.",
		fingerprint(column(9, 9, 12, 27)):   "A vertex of degree d averages d + 1 rows.",
		fingerprint(column(18, 18, 36, 27)): "That is the sum. Divide by the number of its rows.",
	}),
	"8.3": number(320, map[float64]string{400: "KernelByGraph leaves out the walks of length 0.", 80: "The product graph has n·c vertices, and every length adds its term."}),
}
