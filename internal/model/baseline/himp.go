package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/graphalg/structure"
	"github.com/grwnn/grwnn/internal/model"
)

var himp = &model.Family{
	Name: "himp", Title: "HIMP", Revision: 1, EdgeFeatures: true,
	Defaults: model.Settings{Layers: 2, Width: 64, Dropout: 0.5, Batch: 128, LearningRate: 1e-4, Epochs: 50},
	Reads:    model.TrainingSettings + "layers",
	Grid:     earlyStopping(nil),
	Build:    func(m model.Spec) nn.Architecture { return HIMP{m.Shape()} },
}

// HIMP is the hierarchical inter-message passing of Fey, Yuen and Weichert (2020). One GIN runs on the molecule
// and one on its junction tree. In each layer a cluster hears from its atoms, and an atom from its clusters.
type HIMP struct{ nn.Shape }

// Cluster returns the junction tree.
func (HIMP) Cluster(g *data.Graph) (nn.Clustering, error) {
	tree, err := structure.JunctionTree(g)
	return nn.Clustering{Members: tree.Members, Labels: tree.Kinds, Edges: tree.Edges}, err
}

// Params lists the weights.
func (m HIMP) Params() []nn.Param {
	params := slices.Concat(nn.LinearParams("atoms", m.Features, m.Width), nn.LinearParams("clusters", structure.ClusterKinds, m.Width))
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params,
			nn.LinearParams(name+".edge", m.EdgeFeatures, m.Width),
			GINE{}.params(name+".atoms", m.Width), nn.BatchNormParams(name+".atoms.norm", m.Width),
			nn.LinearParams(name+".up", m.Width, m.Width),
			GINE{}.params(name+".clusters", m.Width), nn.BatchNormParams(name+".clusters.norm", m.Width),
			nn.LinearParams(name+".down", m.Width, m.Width))
	}
	return slices.Concat(params, nn.LinearParams("head.atoms", m.Width, m.Width), nn.LinearParams("head.clusters", m.Width, m.Width),
		nn.LinearParams("output", m.Width, m.Outputs))
}

// Forward classifies a batch.
func (m HIMP) Forward(b nn.Batch) nn.Output {
	e, tree := b.Edges(), b.Clusters()
	atoms := b.Linear("atoms", b.Features())
	clusters := b.Linear("clusters", tree.Labels(structure.ClusterKinds))
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		bonds := b.Linear(name+".edge", e.Features())
		atoms = m.update(b, name+".atoms", atoms, sumOfMessages(e, atoms, bonds), b.VertexMask())
		clusters = Add(clusters, nn.ReLU(b.Linear(name+".up", tree.MeanOfMembers(atoms))))
		clusters = m.update(b, name+".clusters", clusters, tree.SumNeighbours(clusters), tree.Mask())
		atoms = Add(atoms, nn.ReLU(b.Linear(name+".down", tree.MeanAtVertices(clusters))))
	}
	ofAtoms := b.Linear("head.atoms", b.Dropout(b.MeanPool(atoms), m.Dropout))
	ofClusters := b.Linear("head.clusters", b.Dropout(tree.MeanPool(clusters), m.Dropout))
	readout := nn.ReLU(Add(ofAtoms, ofClusters))
	return nn.Output{Logits: b.Linear("output", b.Dropout(readout, m.Dropout)), Embedding: readout}
}

// update is a layer of GIN, given what each row has heard from its neighbours.
func (m HIMP) update(b nn.Batch, name string, own, heard, mask *Node) *Node {
	h := Add(Mul(own, OnePlus(b.Weight(name+".epsilon"))), heard)
	h = b.BatchNorm(name+".norm", perceptron(b, name, h, mask), mask)
	return b.Dropout(nn.ReLU(h), m.Dropout)
}
