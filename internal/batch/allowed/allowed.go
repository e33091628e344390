// Package allowed finds out which fast paths leave a network's results as they are.
//
// It builds the forward function once and reads the computation. The operations of nn vouch for themselves. Any other must
// treat each row alone, and what cannot be shown to do so keeps the batch whole, which is slower and always right.
package allowed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Splitting says how a batch may be divided into micro-batches.
type Splitting int

const (
	// Whole batches cannot be divided.
	Whole Splitting = iota
	// Together, the micro-batches must exchange sums during a step, as under a BatchNorm.
	Together
	// Apart, each micro-batch is a batch of its own.
	Apart
)

// Paths is what a network allows. The zero value allows nothing.
type Paths struct {
	Split Splitting
	// ScoresApart says that graphs outside training do not depend on each other.
	ScoresApart bool
	// Merging lets equivalent vertices share a row.
	Merging bool
	// RowValues is the number of values that its largest tensors hold for each vertex.
	RowValues int
	// RowNorms counts its norms over vertices, edges or clusters. Each takes two exchanges.
	RowNorms int
}

// And returns what a training allows, given that its steps allow p.
func (p Paths) And(scoring Paths) Paths {
	p.ScoresApart = scoring.Split == Apart
	if !p.ScoresApart {
		p.Split = Whole
	}
	p.Merging = p.Merging && scoring.Merging
	return p
}

// By calls forward, which returns its outputs, on a pass of a sample batch. The batch's numbers of slots, rows, edges and clusters
// should be those of no other axis.
func By(pass *batch.Pass, forward func() []*Node) Paths {
	g, slots := pass.Graphs.Mask.Graph(), pass.Graphs.Present.Shape()
	r := reading{pass: pass, origins: map[*Node]origin{}, Paths: Paths{Split: Apart, Merging: true}}
	for _, n := range g.Nodes() {
		r.origins[n] = ofRows
	}
	for _, weight := range pass.Weights {
		r.origins[weight] = 0
	}
	r.origins[pass.Lambda] = 0
	pass.Shared = &batch.Shared{Present: Parameter(g, "present", slots), Count: ScalarOne(g, slots.DType)}
	r.origins[pass.Shared.Present] = ofBatch
	pass.Random = r.random

	var outputs []*Node
	ops.Cutting(g, &r, func() { outputs = forward() })
	r.flow = ops.FlowOf(g)
	for _, n := range r.flow.Needed(slices.AppendSeq(outputs, maps.Values(pass.Statistics)), nil) {
		r.read(n)
	}
	return r.withNotes()
}

// origin is a set of what a node's value depends on, beside the weights.
type origin int

const (
	ofRows  origin = 1 << iota // the rows of this micro-batch
	ofBatch                    // pooled values, which all micro-batches would have alike
)

// reading goes through a computation, and lowers the Paths as it does.
type reading struct {
	Paths
	pass    *batch.Pass
	flow    ops.Flow
	origins map[*Node]origin // begins with those of the inputs
	// staysApart says that the micro-batches may be run Apart, but not Together.
	staysApart bool
}

func (r *reading) Keep(x *Node) *Node { return x }

func (r *reading) Sum(x *Node) *Node {
	sum := Identity(x)
	r.origins[sum] = ofBatch
	return sum
}

// random stands for a draw. Together, only the slots are where a whole batch has them, and so get its numbers.
func (r *reading) random(like *Node) *Node {
	drawn := Parameter(like.Graph(), fmt.Sprint("drawn", like.Graph().NumParameters()), like.Shape())
	switch {
	case r.hasRows(drawn):
		r.origins[drawn] = ofRows
		r.Merging, r.staysApart = false, true
	case hasAxis(drawn, r.slots()):
		r.origins[drawn] = ofBatch
	default: // one draw serves all graphs
		r.origins[drawn] = 0
		r.Split = min(r.Split, Together)
	}
	return drawn
}

func (r *reading) read(n *Node) {
	if _, isInput := r.origins[n]; isInput {
		return
	}
	sources := r.flow.Sources(n)
	for _, source := range sources {
		r.origins[n] |= r.origins[source]
	}
	if slices.Contains(r.pass.Notes.Spread, n) {
		r.origins[n] = ofRows
	}
	if r.origins[n] == ofRows|ofBatch { // its gradient would not reach the other micro-batches
		r.staysApart = true
	}
	if !r.pass.Notes.IsVouchedFor(n) {
		r.readUsers(n, sources)
	}
}

// readUsers judges an operation that nn has not vouched for.
func (r *reading) readUsers(n *Node, sources []*Node) {
	mixesRows := slices.ContainsFunc(r.rowCounts(), func(count int) bool { return !treatsEachAlone(n, sources, count) })
	if mixesRows || slices.ContainsFunc(sources, r.differsBetweenMicroBatches) {
		r.Split, r.Merging = Whole, false
	}
	if !treatsEachAlone(n, sources, r.slots()) {
		r.Split = min(r.Split, Together)
	}
	if slices.ContainsFunc(sources, r.showsMerging) {
		r.Merging = false
	}
	if r.hasRows(n) {
		r.RowValues = max(r.RowValues, n.Shape().Size()/r.rowCounts()[0])
	}
}

// differsBetweenMicroBatches holds for such a value as a solve's number of iterations.
func (r *reading) differsBetweenMicroBatches(n *Node) bool {
	return r.origins[n]&ofRows != 0 && !r.hasRows(n)
}

// showsMerging holds for the values that are scaled by the number of a row's vertices.
func (r *reading) showsMerging(n *Node) bool {
	isSolution := func(solve *fixedpoint.Result) bool { return solve.Forward.Solution == n }
	return n == r.pass.Graphs.Mask || slices.ContainsFunc(r.pass.Solves, isSolution)
}

func (r *reading) slots() int { return r.pass.Graphs.Present.Shape().Dim(0) }

// rowCounts returns the number of vertices' rows, and then those of any edges and clusters.
func (r *reading) rowCounts() []int {
	graphs := r.pass.Graphs
	counts := []int{graphs.Mask.Shape().Dim(0)}
	if graphs.Edges != nil {
		counts = append(counts, graphs.Edges.From.Shape().Dim(0))
	}
	if graphs.Clusters != nil {
		counts = append(counts, graphs.Clusters.Mask.Shape().Dim(0), graphs.Clusters.Links.From.Shape().Dim(0))
	}
	return counts
}

func (r *reading) hasRows(n *Node) bool {
	return slices.ContainsFunc(r.rowCounts(), func(count int) bool { return hasAxis(n, count) })
}

// withNotes adds what the operations of nn have said of themselves.
func (r *reading) withNotes() Paths {
	notes, graphs := r.pass.Notes, r.pass.Graphs
	if notes.NeedsOthers {
		r.Split = min(r.Split, Together)
	}
	if notes.NeedsWholeBatch || r.Split == Together && r.staysApart {
		r.Split = Whole
	}
	if notes.NeedsOwnRows || graphs.Edges != nil || graphs.Clusters != nil || graphs.Kinds != nil {
		r.Merging = false
	}
	// A solve works on a few tensors again and again, where other networks keep one or two for each layer.
	r.RowValues = cmp.Or(notes.KernelValues, 2*r.RowValues, 1)
	r.RowNorms = notes.RowNorms
	return r.Paths
}
