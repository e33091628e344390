package grwnn

import (
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/compute"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/model/baseline"
	"github.com/grwnn/grwnn/internal/model/svm"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// The built-in models come before any that a program registers.
func init() { model.Include(slices.Concat(walk.Families, baseline.Families, svm.Families)...) }

// Family describes an architecture of your own to [Register].
type Family struct {
	// Name is what Settings.Model will be. It has small letters, digits, hyphens and underscores.
	Name string
	// Revision is yours to raise when the architecture changes. A saved model loads only under the revision
	// that it was trained with.
	Revision int
	// Defaults holds the settings that a caller need not give. Where it is zero too, the width is 32, there is no
	// dropout, and training takes 100 epochs with batches of 64 at a learning rate of 0.01.
	//
	// The model has the setting Layers only if that is set here. It has λ, the solver's settings and
	// HiddenVertices (4 by default) only if HiddenGraphs is set here. A zero λ is the paper's for its datasets,
	// and otherwise a safe one.
	Defaults Settings
	// EdgeFeatures has the lists of edges packed, which [nn.Batch.Edges] needs.
	EdgeFeatures bool
	// EdgeKinds has the edges packed by their first label, for the Preferences of a kernel.Layer.
	EdgeKinds bool
	// ManyCategories says that the architecture reads the features through [nn.Batch.Embed] alone.
	// More than 256 categories then reach it as indices, and take far less memory than one-hot.
	ManyCategories bool
	// Build returns the architecture for the sizes that the dataset and the settings decide.
	// It is called often, from several goroutines.
	Build func(nn.Shape) nn.Architecture
}

// Register makes an architecture a model like any other, for the rest of this process: it can be trained,
// saved, cross-validated and put into Table 1. A program must register it before it loads a saved one.
// Registering a name again replaces its architecture. The names of the built-in models are refused.
//
// Records and checkpoints are kept under the name, the revision and a digest of the computation that the
// architecture builds. So a changed forward function is trained anew even if its revision stays, and a model that
// was saved before the change refuses to predict.
func Register(f Family) error {
	described := model.Family{
		Name: f.Name, Revision: f.Revision, Defaults: f.Defaults, EdgeFeatures: f.EdgeFeatures,
		EdgeKinds: func(model.Settings) bool { return f.EdgeKinds }, ManyCategories: f.ManyCategories,
	}
	if err := model.Register(described, f.Build); err != nil {
		return fmt.Errorf("the model %q cannot be registered: %w", f.Name, err)
	}
	return nil
}

// Backend returns the GoMLX backend that [Fit] uses, for computations of your own. The first call chooses it, and
// installs XLA's plugin into the cache if it is missing. The whole process shares it, so do not finalize it.
func Backend(ctx context.Context) (compute.Backend, error) {
	b, err := backend.Open(ctx)
	if err != nil {
		return nil, err
	}
	return b.Backend, nil
}
