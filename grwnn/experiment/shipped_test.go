package experiment

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/store"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/notebooks/results"
	"github.com/grwnn/grwnn/plots"
)

var ship = flag.String("ship", "", "write the built-in records again, with those of this cache folder that an exhibit uses")

// discussed lists the cross-validations that the notebooks draw or cite beside the exhibits.
func discussed() map[string][]grwnn.Settings {
	all := map[string][]grwnn.Settings{
		"MUTAG":      {{}},
		"IMDB-MULTI": {{Model: "gin", Layers: 1, Width: 64}},
		"NCI1":       {{Model: "gin", ChooseBy: "accuracy"}, {Model: "gin", Aggregation: "mean"}},
		"ENZYMES":    {{}, {Seed: 1}, {Seed: 2}, {Seed: 3}, {Seed: 4}, {Model: "grwnn-fixed", ChooseBy: "accuracy"}},
	}
	for _, count := range paperPoints { // Figure 2's left panel with 5 vertices
		all["ENZYMES"] = append(all["ENZYMES"], grwnn.Settings{HiddenGraphs: count})
	}
	return all
}

// usedKeys returns the keys of the records that the exhibits and the notebooks read, in their order.
func usedKeys(t *testing.T) map[store.Shelf][]string {
	used := map[store.Shelf][]string{}
	use := func(shelf store.Shelf, key string) {
		if !slices.Contains(used[shelf], key) {
			used[shelf] = append(used[shelf], key)
		}
	}
	plan := Plan{Level: Standard, Runner: Runner{RecordedOnly: true, handOver: func(jobs []Job) {
		for _, j := range jobs {
			if j.Done {
				use(j.subject.shelf(j.Settings.Model), j.Key)
			}
		}
	}}}
	for _, table := range []func(context.Context, Plan) (*plots.Exhibit, error){Table1, Figure1a, Table5, Beyond, Ablation, Stacked, Trials} {
		Must(table(t.Context(), plan))(t)
	}
	enzymes := Must(Recorded("ENZYMES"))(t)
	Must(Figure1b(t.Context(), enzymes, plan))(t)
	Must(Figure2(t.Context(), enzymes, plan))(t)
	for dataset, all := range discussed() {
		for _, plan.Settings = range all {
			Must(CrossValidate(t.Context(), Must(Recorded(dataset))(t), plan))(t)
		}
	}
	surveys := map[string]string{molhiv: splitKind}
	for _, e := range catalog.Entries() {
		surveys[e.Name] = "census"
	}
	for dataset, kind := range surveys {
		subject := Must(Recorded(dataset))(t)
		use(subject.shelf(statisticsShelf), Must(surveyKey(subject, kind))(t))
	}
	return used
}

func TestEveryBuiltInRecordIsUsed(t *testing.T) {
	t.Setenv("GRWNN_CACHE", cmp.Or(*ship, t.TempDir()))
	used := usedKeys(t)
	if *ship != "" {
		shelve(t, used)
		return
	}
	for _, name := range Must(fs.Glob(results.Files, "*/*"))(t) {
		shelf := store.Shelf{Dataset: path.Dir(name), Model: strings.TrimSuffix(path.Base(name), store.ShelfSuffix)}
		if lines := Must(builtIn.Lines(shelf))(t); len(lines) == 0 || len(lines) != len(used[shelf]) {
			t.Errorf("%s has %d records, of which %d are used", name, len(lines), len(used[shelf]))
		}
	}
}

// shelve replaces the files of the built-in records.
func shelve(t *testing.T, used map[store.Shelf][]string) {
	const dir = "../../notebooks/results"
	records, files := Must(store.Open(builtIn))(t), map[string][]byte{}
	for shelf, keys := range used {
		files[filepath.Join(dir, shelf.File())] = Must(records.Shelve(shelf, keys))(t)
	}
	for _, old := range Must(filepath.Glob(dir + "/*/*" + store.ShelfSuffix))(t) {
		Must(0, os.Remove(old))(t)
	}
	for name, file := range files {
		Must(0, errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file, 0o644)))(t)
	}
}
