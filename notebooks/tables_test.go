package notebooks

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func crossValidated(t *testing.T, dataset string, level experiment.Level, settings grwnn.Settings) *experiment.Score {
	t.Helper()
	plan := experiment.Plan{Level: level, Settings: settings, Runner: recorded.Runner}
	return Must(experiment.CrossValidate(t.Context(), Must(experiment.Recorded(dataset))(t), plan))(t)
}

func TestWhatIsSaidOfTheRecordedTables(t *testing.T) {
	Offline(t)
	rows := Must(experiment.Table1(t.Context(), recorded))(t).Numbers.Rows
	var outside []string // The notebook counts the cells of one fold, and discusses each of the others.
	for _, c := range publishedCells(t, rows) {
		if c.side != within && !c.oneFold {
			outside = append(outside, c.name)
		}
	}
	for _, row := range rows {
		if majority := 125.0 / 188; row[0] == "MUTAG" && number(t, row[5]) <= majority {
			t.Errorf("%s gets %s on MUTAG, which does not beat the majority class", row[1], row[5])
		}
	}
	discussed := []string{
		"rwnn1 on MUTAG", "grwnn-fixed on MUTAG", "gr on DD", "grwnn on DD",
		"gr on NCI1", "dgcnn on NCI1", "ecc on NCI1", "gin on NCI1", "graphsage on NCI1", "rwnn2 on NCI1",
		"gr on PROTEINS", "ecc on PROTEINS", "ecc on ENZYMES", "grwnn-fixed on ENZYMES",
		"gr on IMDB-BINARY", "dgcnn on IMDB-BINARY", "gin on IMDB-MULTI",
		"sp on REDDIT-BINARY", "sp on REDDIT-MULTI-5K", "gr on REDDIT-MULTI-5K", "sp on COLLAB",
	}
	if !slices.Equal(outside, discussed) {
		t.Errorf("%q lie outside the published spread, but the notebook discusses %q", outside, discussed)
	}

	with := func(dataset, model string, settings grwnn.Settings) float64 {
		settings.Model = model
		return 100 * crossValidated(t, dataset, experiment.Standard, settings).Mean
	}
	byAccuracy := grwnn.Settings{ChooseBy: "accuracy"}
	says(t, "table1", "gives %.1f, which is within", with("ENZYMES", "grwnn-fixed", byAccuracy))
	says(t, "table1", "no such losses and gets %.1f", with("IMDB-MULTI", "gin", grwnn.Settings{Layers: 1, Width: 64}))
	oneStep := crossValidated(t, "MUTAG", experiment.Standard, grwnn.Settings{Model: "rwnn1"})
	says(t, "table1", "get %.1f at the lowest validation loss, and %.1f at the last epoch",
		100*Must(oneStep.ByRule("loss"))(t).Mean, 100*Must(oneStep.ByRule("last"))(t).Mean)
	says(t, "table1", "gives only %.1f", with("NCI1", "gin", byAccuracy))
	says(t, "table1", "another point of its grid, it gets %.1f", with("NCI1", "gin", grwnn.Settings{Aggregation: "mean"}))
	pooled := crossValidated(t, "ENZYMES", experiment.Standard, grwnn.Settings{Model: "diffpool", Epochs: 100})
	says(t, "table1", "keeps the very first epoch and gets %.1f", 100*slices.Min(pooled.Folds))

	var seeds []any
	for seed := range uint64(5) {
		seeds = append(seeds, with("ENZYMES", "grwnn", grwnn.Settings{Seed: seed}))
	}
	says(t, "table1", "seeds 0 to 4 get %.1f, %.1f, %.1f, %.1f and %.1f", seeds...)

	searched, validation := crossValidated(t, "ENZYMES", experiment.Paper, grwnn.Settings{}), 0.0
	for _, r := range searched.Records {
		validation += r.Chosen().Validation.Accuracy / float64(len(searched.Records))
	}
	says(t, "table1", "the search, which gets %.1f", 100*searched.Mean)
	says(t, "table1", "get %.1f on the validation graphs and %.1f on the test graphs", 100*validation, 100*searched.Mean)
	says(t, "table1", "On MUTAG the search gets %.1f and the default setting %.1f",
		100*crossValidated(t, "MUTAG", experiment.Paper, grwnn.Settings{}).Mean, with("MUTAG", "grwnn", grwnn.Settings{}))
}

func TestWhatIsSaidOfTheRecordedMolecules(t *testing.T) {
	Offline(t)
	score := map[string]float64{}
	for _, row := range Must(experiment.Figure1a(t.Context(), recorded))(t).Numbers.Rows {
		if dataset, model, test := row[0], row[1], row[10]; dataset == "ogbg-molhiv" {
			score[model] = 100 * number(t, test)
		}
	}
	says(t, "figure1a", "They get %.1f, %.1f and %.1f", score["gsn"], score["himp"], score["dgn"])
	says(t, "figure1a", "FLAG takes GIN from %.1f to %.1f, but GCN from %.1f down to %.1f", score["gin"], score["gin+flag"], score["gcn"], score["gcn+flag"])
	says(t, "figure1a", "PNA gets %.1f", score["pna"])
	if min(score["gsn"], score["himp"], score["dgn"]) <= max(score["gcn"], score["gin"]) {
		t.Errorf("the networks that know a molecule's shape are not all above GCN and GIN: %v", score)
	}
}

func TestWhatIsSaidOfTheRecordedTimes(t *testing.T) {
	Offline(t)
	var ours, theirs, toThreeSteps, onSocialNetworks []float64
	for rows := range slices.Chunk(Must(experiment.Table5(t.Context(), recorded))(t).Numbers.Rows, 4) {
		gin, rwnn3, grwnn := rows[0], rows[2], rows[3]
		seconds := number(t, grwnn[2])
		ours, theirs = append(ours, seconds/number(t, gin[2])), append(theirs, number(t, grwnn[3])/number(t, gin[3]))
		if slices.Contains([]string{"MUTAG", "DD", "NCI1", "PROTEINS", "ENZYMES"}, grwnn[0]) {
			toThreeSteps = append(toThreeSteps, seconds/number(t, rwnn3[2]))
		} else {
			onSocialNetworks = append(onSocialNetworks, seconds/number(t, rwnn3[2]))
		}
	}
	says(t, "table5", "%.1f to %.1f times a 3-step RWNN's", slices.Min(toThreeSteps), slices.Max(toThreeSteps))
	says(t, "table5", "On the social networks it takes %.1f to %.1f times", slices.Min(onSocialNetworks), slices.Max(onSocialNetworks))
	says(t, "table5", "%.1f to %.1f times GIN's time, where the paper has %.1f to %.1f", slices.Min(ours), slices.Max(ours), slices.Min(theirs), slices.Max(theirs))
}

// bySizeAlone fits one threshold on the number of vertices to a fold's training graphs, and scores its test graphs.
func bySizeAlone(d *data.Dataset, fold data.Fold) (score float64) {
	accuracy := func(graphs []int, threshold, classAbove int) (correct float64) {
		for _, i := range graphs {
			if (d.Graphs[i].Order() > threshold) == (d.Classes[i] == classAbove) {
				correct++
			}
		}
		return correct / float64(len(graphs))
	}
	best := 0.0
	for _, i := range fold.Train {
		for class := range 2 {
			if fit := accuracy(fold.Train, d.Graphs[i].Order(), class); fit > best {
				best, score = fit, accuracy(fold.Test, d.Graphs[i].Order(), class)
			}
		}
	}
	return score
}

func realDataset(t *testing.T, name string) (*data.Dataset, []data.Fold) {
	t.Helper()
	if !filepath.IsAbs(os.Getenv("GRWNN_DATA")) {
		t.Skip("GRWNN_DATA is not the absolute path of the real datasets")
	}
	d := Must(catalog.Open(t.Context(), name, data.ReadOptions{}))(t)
	return d, Must(catalog.Folds(t.Context(), d))(t).All
}

func TestWhatIsSaidOfTheGraphsSizes(t *testing.T) {
	var means []any
	for _, name := range []string{"DD", "NCI1", "PROTEINS"} {
		d, folds := realDataset(t, name)
		sum := 0.0
		for _, fold := range folds {
			sum += bySizeAlone(d, fold)
		}
		means = append(means, 100*sum/float64(len(folds)))
	}
	says(t, "table1", "gets %.1f, %.1f and %.1f", means...)
}

func TestWhatIsSaidOfShortestPathsBetweenDegrees(t *testing.T) {
	sp := grwnn.Settings{Model: "sp"}
	byDegree := func(name string) float64 {
		d, folds := realDataset(t, name)
		for _, g := range d.Graphs {
			degrees := make([]int, g.Order())
			for v := range degrees {
				degrees[v] = g.Degree(v)
			}
			g.Labels = [][]int{degrees}
		}
		return 100 * Must(grwnn.Fit(t.Context(), d, folds[0], sp, nil))(t).Report.Test.Accuracy
	}
	says(t, "table1", "REDDIT-BINARY then gets %.1f", byDegree("REDDIT-BINARY"))
	says(t, "table1", "IMDB-BINARY then gets %.1f", byDegree("IMDB-BINARY"))
	says(t, "table1", "rises from %.1f to %.1f", 100*crossValidated(t, "COLLAB", experiment.Standard, sp).Folds[0], byDegree("COLLAB"))
}
