package fixedpoint

import (
	"cmp"
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// solve finds z = b + Mz with the loop that suits the method and the device. Under OneNorm, a weight
// scales each system in the norms. The last iteration is nil unless its product can be used again.
func (s series) solve(b, weight *Node) (Pass, *lastIteration) {
	iterate := s.sum // the plain loop
	if ops.ForGPU(b.Graph()) {
		iterate = s.sumOnGPU
	}
	switch method := cmp.Or(s.Method, Iteration); {
	case s.Contraction:
		return s.contracted(b).savedForBackward(), nil
	case method == Anderson:
		return s.accelerated(s.anderson, iterate, b, weight).savedForBackward(), nil
	case method == ConjugateGradients:
		return s.accelerated(s.conjugateGradients, iterate, b, weight).savedForBackward(), nil
	case method != Iteration:
		panic(fmt.Errorf("the method is %q, but must be %s, %s or %s", method, Iteration, Anderson, ConjugateGradients))
	case s.trainsOnCPU(b.Graph()): // what a default training runs
		return s.sumOnCPU(b, weight)
	}
	return iterate(b, weight).savedForBackward(), nil
}

// trainsOnCPU tells whether [series.sumOnCPU] may run. It now and then takes an iteration more than the tests
// ask for, so it is not used where iterations are counted as the paper does, or systems are judged alone.
func (s series) trainsOnCPU(g *Graph) bool {
	training := s.OneNorm && !s.BackwardSolve
	coarse := cmp.Or(s.Tolerance, DefaultTolerance) >= finestScaled
	return training && coarse && s.factors != nil && !ops.ForGPU(g)
}
