package nn

import (
	"errors"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
)

// Clustering is a second graph, whose vertices are sets of a graph's vertices, such as a molecule's rings and bonds.
// A vertex may be in several clusters, or in none.
type Clustering struct {
	// Members lists the vertices of each cluster. None may be empty.
	Members [][]int32
	// Labels has a category for each cluster, counted from 0.
	Labels []int
	// Edges lists each pair of joined clusters once.
	Edges [][2]int32
	// Weights has a number for each of the Edges. Nil means 1.
	Weights []float64
}

// Clusterer is an [Architecture] that finds clusters in each graph. That happens once, before any training.
type Clusterer interface {
	Cluster(g *data.Graph) (Clustering, error)
}

// Clusters is the k clusters of a batch's graphs, some of which are padding.
type Clusters struct {
	batch Batch
	all   *batch.Clusters
}

// Clusters returns the batch's clusters. The architecture must be a [Clusterer].
func (b Batch) Clusters() Clusters {
	all := b.graphs().Clusters
	if all == nil {
		panic(errors.New("the forward function reads the clusters, so the architecture must be an nn.Clusterer"))
	}
	return Clusters{b, all}
}

// Mask returns [k], with 1 for a cluster and 0 for padding.
func (c Clusters) Mask() *Node { return c.all.Mask }

// Labels returns [k, count], each cluster's label one-hot.
func (c Clusters) Labels(count int) *Node { return OneHot(c.all.Label, count, c.all.Mask.DType()) }

// Edges returns the edges that join the clusters, in both directions. Their one feature is their weight.
func (c Clusters) Edges() Edges { return Edges{c.batch, c.all.Links} }

// SumNeighbours gives each cluster the sum of the rows of x [k, d] that its edges lead to, whatever those weigh.
func (c Clusters) SumNeighbours(x *Node) *Node { return c.Edges().Sum(c.Edges().From(x)) }

// MeanOfMembers turns the vertices' x [n, d] into [k, d] by the mean over each cluster.
func (c Clusters) MeanOfMembers(x *Node) *Node { return meanAlong(Edges{c.batch, c.all.Up}, x) }

// MaxOfMembers is MeanOfMembers with the largest values in place of the mean.
func (c Clusters) MaxOfMembers(x *Node) *Node {
	up := Edges{c.batch, c.all.Up}
	return up.Max(up.From(x))
}

// MeanAtVertices turns x [k, d] into [n, d] by the mean over the clusters that each vertex is in.
func (c Clusters) MeanAtVertices(x *Node) *Node { return meanAlong(Edges{c.batch, c.all.Down}, x) }

// MeanPool turns x [k, d] into [G, d] by the mean over each graph's clusters.
func (c Clusters) MeanPool(x *Node) *Node { return c.batch.meanOver(c.all.Graphs, x) }

func meanAlong(e Edges, x *Node) *Node { return e.Mean(e.From(x)) }
