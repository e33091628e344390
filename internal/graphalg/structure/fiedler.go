package structure

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// maxComponent bounds the dense eigenproblem of one connected component to some seconds.
const maxComponent = 2000

// Fiedler returns, on each connected component, the Laplacian's first eigenvector that is not constant.
// It has the length 1 there, and is 0 at an isolated vertex. Its sign is arbitrary. So is the vector itself
// where its eigenvalue is repeated, as on a ring.
func Fiedler(g *data.Graph) ([]float64, error) {
	neighbours, values, place := simple(g), make([]float64, g.Order()), make([]int, g.Order())
	for s := range graphalg.Components(neighbours) {
		n := len(s.Order)
		if n == 1 {
			continue
		}
		if n > maxComponent {
			return nil, fmt.Errorf("%d of its vertices are connected, and the Laplacian's eigenvector is found for at most %d", n, maxComponent)
		}
		for i, v := range s.Order {
			place[v] = i
		}
		laplacian := mat.NewSymDense(n, nil)
		for i, v := range s.Order {
			laplacian.SetSym(i, i, float64(len(neighbours[v])))
			for _, u := range neighbours[v] {
				laplacian.SetSym(i, place[u], -1)
			}
		}
		var eigen mat.EigenSym
		if !eigen.Factorize(laplacian, true) {
			return nil, errors.New("the eigenvectors of its Laplacian were not found")
		}
		var vectors mat.Dense
		eigen.VectorsTo(&vectors)
		for i, v := range s.Order {
			values[v] = vectors.At(i, 1)
		}
	}
	return values, nil
}
