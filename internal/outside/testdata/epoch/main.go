// Command epoch prints the median seconds of an epoch, for a dataset, a model and a preset.
// It uses only the API of the first release.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
)

func main() {
	ctx := context.Background()
	d, err := catalog.Open(ctx, os.Args[1], data.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	folds, err := data.StratifiedFolds(d, 10, 0)
	if err != nil {
		log.Fatal(err)
	}
	model, err := grwnn.Fit(ctx, d, folds.All[0], grwnn.Settings{Model: os.Args[2], Preset: os.Args[3], Width: 32, Epochs: 15}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Report.Epochs.SecondsPerEpoch())
}
