package train

import (
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestOnlyRecentProgramsOutliveTheirScorers(t *testing.T) {
	var builds atomic.Int64
	scorer := func() *Scorer { return &Scorer{Backend: XLA(t), Packer: &batch.Packer{}} }
	compiles := func(s *Scorer, summand int) bool {
		before := builds.Load()
		sum := Must(s.run(program{[2]any{&builds, summand}, func(in []*graph.Node) []*graph.Node {
			builds.Add(1)
			return []*graph.Node{graph.AddScalar(in[0], summand)}
		}}, tensors.FromScalar(float32(0.5))))(t)
		if got := tensors.ToScalar[float32](sum[0]); got != float32(summand)+0.5 {
			t.Fatalf("0.5 + %d is %v", summand, got)
		}
		return builds.Load() > before
	}

	first := scorer()
	if !compiles(first, 1) || !compiles(first, 2) {
		t.Fatal("a new program was not compiled")
	}
	for i := range sharedPrograms {
		compiles(scorer(), 3+i)
		if compiles(scorer(), 2) {
			t.Fatalf("a program that every scorer uses was compiled again after %d others", i+1)
		}
	}
	if compiles(first, 1) {
		t.Error("a scorer lost a program that it had used")
	}
	if !compiles(scorer(), 1) {
		t.Errorf("a program was still shared after %d newer ones", sharedPrograms)
	}
}
