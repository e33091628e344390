package batch

import . "github.com/gomlx/gomlx/core/graph"

// Notes is what the operations of nn say of themselves. Package allowed reads all other operations from the computation.
type Notes struct {
	// NeedsWholeBatch and NeedsOwnRows say that an operation rules out micro-batches, or merged vertices.
	NeedsWholeBatch, NeedsOwnRows bool
	// NeedsOthers says that a micro-batch's step depends on the rest of its batch.
	NeedsOthers bool
	// RowNorms counts the norms over vertices, edges or clusters.
	RowNorms int
	// KernelValues is the most values that a solve holds for each row.
	KernelValues int
	// Spread lists the results of [Pass.Spread].
	Spread []*Node

	turns []turn
}

// turn says who builds the nodes after one of them.
type turn struct {
	after   NodeId
	vouched bool
}

// Vouch says that the nodes from now on, until end is called, keep the graphs of a batch apart.
func (p *Pass) Vouch() (end func()) { return p.turn(true) }

// Disown takes that back for a while, as for a function of the user's.
func (p *Pass) Disown() (end func()) { return p.turn(false) }

func (p *Pass) turn(vouched bool) (end func()) {
	g, notes := p.Graphs.Mask.Graph(), &p.Notes
	before := len(notes.turns) > 0 && notes.turns[len(notes.turns)-1].vouched
	notes.turns = append(notes.turns, turn{g.LastNode().Id(), vouched})
	return func() { notes.turns = append(notes.turns, turn{g.LastNode().Id(), before}) }
}

// IsVouchedFor tells whether a node was built under [Pass.Vouch].
func (n Notes) IsVouchedFor(node *Node) (vouched bool) {
	for _, t := range n.turns {
		if t.after < node.Id() {
			vouched = t.vouched
		}
	}
	return vouched
}
