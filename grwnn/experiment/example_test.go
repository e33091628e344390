package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/grwnn/grwnn/grwnn"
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

// Two results on the same folds can be compared, fold by fold.
func ExampleCompare() {
	subject, err := experiment.Recorded("NCI1")
	if err != nil {
		log.Fatal(err)
	}
	var scores []*experiment.Score
	for _, preset := range []string{"auto", "paper"} {
		plan := experiment.Plan{Level: experiment.Standard, Settings: grwnn.Settings{Preset: preset}}
		score, err := experiment.CrossValidate(context.Background(), subject, plan)
		if err != nil {
			log.Fatal(err)
		}
		scores = append(scores, score)
	}
	comparison, err := experiment.Compare(scores[0], scores[1], "accuracy")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+.2f, and more than zero: %v\n", comparison.Difference, comparison.Low > 0)
	// Output: +0.12, and more than zero: true
}
