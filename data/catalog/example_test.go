package catalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
)

func ExampleOpen() {
	d, err := catalog.Open(context.Background(), "MUTAG", data.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(d.Graphs), "graphs, and the paper's λ is", d.Lambda)
	// Output: 188 graphs, and the paper's λ is 0.2
}
