package probe_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/notebooks/course/probe"
)

func ExampleCompile() {
	square := func(in []*graph.Node) []*graph.Node { return []*graph.Node{graph.Square(in[0])} }
	program, err := probe.Compile(context.Background(), square, []float64{2, 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(program.Outputs)
	// Output: [[4 9]]
}
