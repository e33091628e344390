package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/grwnn/grwnn/grwnn/experiment"
)

// The records of level standard are built in, so this trains nothing and needs no dataset.
func ExampleCrossValidate() {
	subject, err := experiment.Recorded("ENZYMES")
	if err != nil {
		log.Fatal(err)
	}
	score, err := experiment.CrossValidate(context.Background(), subject, experiment.Plan{Level: experiment.Standard})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(score.Folds), "folds, beside the published", score.PublishedMean)
	// Output: 10 folds, beside the published 0.627
}
