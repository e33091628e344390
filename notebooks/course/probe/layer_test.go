package probe_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/notebooks/course"
	"github.com/grwnn/grwnn/notebooks/course/probe"
)

func ExampleOnGraph() {
	// G is the triangle a, b, c, with d hanging from c.
	sums, err := probe.OnGraph(context.Background(), nn.Batch.SumNeighbours, course.G, mat.NewDense(4, 1, []float64{1, 10, 100, 1000}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sums.RawMatrix().Data)
	// Output: [110 101 1011 100]
}
