package experiment

import (
	"context"
	"fmt"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/predictions"
	"github.com/grwnn/grwnn/plots"
)

// PredictionTable applies a model to a dataset, and returns what `grwnn predict` prints. A molecule
// that did not parse keeps its row.
func PredictionTable(ctx context.Context, m *grwnn.Model, d *data.Dataset) (plots.Table, error) {
	list, err := predictions.List{Model: m}.Next(ctx, d)
	if err != nil {
		return plots.Table{}, err
	}
	table := list.Table()
	table.Caption = fmt.Sprintf("Predictions for %s. The model is %s.", d.Name, m.Settings.Summary())
	if caveat := list.Caveat(); caveat != "" {
		table.Caption += " Note that " + caveat + "."
	}
	return table, nil
}
