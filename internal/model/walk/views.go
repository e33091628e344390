package walk

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// Geometric is a network whose hidden graphs can be shown, and whose predictions can be explained.
type Geometric interface {
	nn.Architecture
	// Sizes returns the number of vertices of each hidden graph. The first is the largest.
	Sizes() []int
	// WithOneOutput returns the same network with a single output.
	WithOneOutput() Geometric

	hidden(b nn.Batch) (adjacency, similarity *Node)
	contributions(b nn.Batch) contributions
}

// Hidden is a train.View of the hidden graphs' adjacency [N, c, c], and of the similarity [n, N, c]
// of their vertices to a batch's. Both are as they are before any normalising.
type Hidden struct{ Geometric }

// Outputs builds the view.
func (m Hidden) Outputs(b nn.Batch) []*Node {
	adjacency, similarity := m.hidden(b)
	return []*Node{adjacency, similarity}
}

// Contributions is a train.View that divides each graph's margin among its vertices. The network must have
// one output, which is the margin. The view's outputs are the margin [G], the base that belongs to no
// vertex [G], each row's contribution [n], and the outcomes [G, N].
type Contributions struct{ Geometric }

type contributions struct{ margin, base, vertices, outcomes *Node }

// Outputs builds the view.
func (m Contributions) Outputs(b nn.Batch) []*Node {
	c := m.contributions(b)
	return []*Node{Squeeze(c.margin, 1), Squeeze(c.base, 1), Reshape(c.vertices, -1), c.outcomes}
}

// throughHead returns the margin for the head's input, and the base: what the head, with the same
// gates of its ReLU open, makes of the origin.
func (m Base) throughHead(b nn.Batch, normalised, origin *Node) contributions {
	margin := m.classify(b, normalised)
	gates := ConvertDType(GreaterOrEqual(b.Linear("head", normalised), ConstAs(margin, 0)), margin.DType())
	return contributions{margin: margin, base: b.Linear("output", Mul(gates, b.Linear("head", origin)))}
}

// linearBatchNorm returns what the head's BatchNorm makes of x and of zero. Outside training it is affine.
func linearBatchNorm(b nn.Batch, x *Node) (normalised, origin *Node) {
	return b.BatchNorm("norm", x, b.GraphMask()), b.BatchNorm("norm", ZerosLike(x), b.GraphMask())
}

// linearLog1p has the value of log(1 + x), and the gradient of a constant times x.
func linearLog1p(x *Node) *Node {
	held := StopGradient(MaxScalar(x, 1e-12))
	return Mul(x, Div(Log1p(held), held))
}
