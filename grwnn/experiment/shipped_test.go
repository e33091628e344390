package experiment

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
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
	"github.com/grwnn/grwnn/plots"
)

const builtInDir = "../../notebooks/results"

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
func usedKeys(t *testing.T) map[store.RecordFile][]string {
	used := map[store.RecordFile][]string{}
	use := func(file store.RecordFile, key string) {
		if !slices.Contains(used[file], key) {
			used[file] = append(used[file], key)
		}
	}
	plan := Plan{Level: Standard, Runner: Runner{RecordedOnly: true, handOver: func(jobs []Job) {
		for _, j := range jobs {
			if j.Done {
				use(j.subject.recordFile(j.Settings.Model), j.Key)
			}
		}
	}}}
	for _, table := range []func(context.Context, Plan) (*plots.Exhibit, error){Table1, Figure1a, Table5, Beyond, Ablation, Stacked, Trials, Reach} {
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
		use(subject.recordFile(statisticsFile), surveyKey(subject, kind))
	}
	use(enzymes.recordFile(statisticsFile), surveyKey(enzymes, memoryKind(Standard)))
	return used
}

func TestEveryBuiltInRecordIsUsed(t *testing.T) {
	t.Setenv("GRWNN_CACHE", cmp.Or(*ship, t.TempDir()))
	used := usedKeys(t)
	if *ship != "" {
		writeBuiltIn(t, used)
		return
	}
	for _, name := range Must(fs.Glob(os.DirFS(builtInDir), "*/*"))(t) {
		file := store.RecordFile{Dataset: path.Dir(name), Model: strings.TrimSuffix(path.Base(name), store.RecordFileSuffix)}
		packed := bytes.NewReader(Must(os.ReadFile(filepath.Join(builtInDir, name)))(t))
		if count := bytes.Count(Must(io.ReadAll(Must(gzip.NewReader(packed))(t)))(t), []byte("\n")); count == 0 || count != len(used[file]) {
			t.Errorf("%s has %d records, of which %d are used", name, count, len(used[file]))
		}
	}
}

// Table 1 reads no curves, and its searches choose by this field.
func TestEveryBuiltInRunHasItsValidationScoresBesideItsCurves(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	records := Must(store.Open())(t)
	for file, keys := range usedKeys(t) {
		for _, key := range keys {
			var r Record
			if Must(records.Get(file, key, &r))(t); fmt.Sprint(r.Validation) != fmt.Sprint(r.Chosen().Validation) {
				t.Fatalf("%s in %s has %v, want %v", key, file.Name(), r.Validation, r.Chosen().Validation)
			}
		}
	}
}

// writeBuiltIn replaces the files of the built-in records.
func writeBuiltIn(t *testing.T, used map[store.RecordFile][]string) {
	records, contents := Must(store.Open())(t), map[string][]byte{}
	for file, keys := range used {
		contents[filepath.Join(builtInDir, file.Name())] = Must(records.Bundle(file, keys))(t)
	}
	for _, old := range Must(filepath.Glob(builtInDir + "/*/*" + store.RecordFileSuffix))(t) {
		Must(0, os.Remove(old))(t)
	}
	for name, content := range contents {
		Must(0, errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644)))(t)
	}
}
