package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
)

// written returns the architecture as its author wrote it, with any optional methods.
func (m Spec) written() nn.Architecture {
	built := m.Network()
	if registered, is := built.(own); is {
		return (*registered.build)(registered.shape)
	}
	return built
}

// AddClusters packs the clusters that the architecture finds in the graphs, if it looks for any.
func AddClusters(ctx context.Context, packer *batch.Packer, written nn.Architecture, graphs []*data.Graph) error {
	clusterer, is := written.(nn.Clusterer)
	if !is {
		return nil
	}
	all, err := forEach(ctx, graphs, func(g *data.Graph) (batch.Clustering, error) {
		found, err := clusterer.Cluster(g)
		if err != nil {
			return batch.Clustering{}, err
		}
		return batch.Clustering(found), batch.Clustering(found).Check(g.Order())
	})
	if err == nil {
		packer.AddClusters(all)
	}
	return err
}

// AddEdges packs the graphs' lists of edges, with their measures if the architecture takes any.
func AddEdges(ctx context.Context, packer *batch.Packer, written nn.Architecture, graphs []*data.Graph, messages Messages) error {
	packer.AddEdges(messages.Width(), func(i int) batch.EdgeList { return messages.Of(graphs[i]) })
	measurer, is := written.(nn.EdgeMeasurer)
	if !is {
		return nil
	}
	count := measurer.EdgeMeasures()
	all, err := forEach(ctx, graphs, func(g *data.Graph) ([]float32, error) {
		list := messages.Of(g)
		measures, err := measurer.MeasureEdges(g, list.From, list.To)
		if err == nil && len(measures) != count*len(list.From) {
			err = fmt.Errorf("MeasureEdges returns %d numbers for %d edges, and EdgeMeasures says that each has %d", len(measures), len(list.From), count)
		}
		return measures, err
	})
	if err == nil {
		packer.AddMeasures(count, all)
	}
	return err
}

// prepared returns a digest of the clusters and the measures that the architecture finds in the graphs.
// It is empty if it looks for neither.
func (m Spec) prepared(ctx context.Context, graphs []*data.Graph) (string, error) {
	clusterer, clusters := m.written().(nn.Clusterer)
	measurer, measures := m.written().(nn.EdgeMeasurer)
	measures = measures && m.Family().EdgeFeatures
	if !clusters && !measures {
		return "", nil
	}
	digest := sha256.New()
	_, err := forEach(ctx, graphs, func(g *data.Graph) (int, error) {
		var found nn.Clustering
		var numbers []float32
		var clusterErr, measureErr error
		if clusters {
			found, clusterErr = clusterer.Cluster(g)
		}
		if measures {
			list := Messages{m.Encoding}.Of(g)
			numbers, measureErr = measurer.MeasureEdges(g, list.From, list.To)
		}
		if err := cmp.Or(clusterErr, measureErr); err != nil {
			return 0, err
		}
		return fmt.Fprintln(digest, found, numbers)
	})
	return fmt.Sprintf("%x", digest.Sum(nil)[:16]), err
}
