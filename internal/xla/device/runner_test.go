package device

import (
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

func TestOnlyRecentProgramsOutliveTheirRunners(t *testing.T) {
	var builds atomic.Int64
	devices := Of(pureGo(t))
	runner := func() *Runner { return &Runner{Devices: devices} }
	compiles := func(r *Runner, summand int) bool {
		before := builds.Load()
		sum, err := r.Run(devices.At(0), Program{Key: summand, Build: func(in []*graph.Node) []*graph.Node {
			builds.Add(1)
			return []*graph.Node{graph.AddScalar(in[0], summand)}
		}}, tensors.FromScalar(float32(0.5)))
		if err != nil {
			t.Fatal(err)
		}
		if got := tensors.ToScalar[float32](sum[0]); got != float32(summand)+0.5 {
			t.Fatalf("0.5 + %d is %v", summand, got)
		}
		return builds.Load() > before
	}

	first := runner()
	if !compiles(first, 1) || !compiles(first, 2) {
		t.Fatal("a new program was not compiled")
	}
	for i := range sharedExecutables {
		compiles(runner(), 3+i)
		if compiles(runner(), 2) {
			t.Fatalf("a program that every runner uses was compiled again after %d others", i+1)
		}
	}
	if compiles(first, 1) {
		t.Error("a runner lost a program that it had used")
	}
	if !compiles(runner(), 1) {
		t.Errorf("a program was still shared after %d newer ones", sharedExecutables)
	}
}
