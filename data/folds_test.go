package data_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestStratifiedFolds(t *testing.T) {
	d := catalog.MUTAG() // 63 and 125 graphs of each class
	folds, tested := Must(data.StratifiedFolds(d, 10, 1))(t), map[int]bool{}
	for _, f := range folds.All {
		Must(0, f.Check(188))(t)
		var counts [2]int
		for _, i := range f.Test {
			tested[i] = true
			counts[d.Classes[i]]++
		}
		if len(slices.Concat(f.Train, f.Validation, f.Test)) != 188 || len(f.Validation) != 17 || counts[0]/2 != 3 || counts[1]/2 != 6 {
			t.Errorf("fold %d: %d validation graphs, test classes %v", f.Number, len(f.Validation), counts)
		}
	}
	if len(tested) != 188 || !strings.Contains(folds.Origin, "not published") {
		t.Error(len(tested), folds.Origin)
	}
	if folds.Digest() != Must(data.StratifiedFolds(d, 10, 1))(t).Digest() || folds.Digest() == Must(data.StratifiedFolds(d, 10, 2))(t).Digest() {
		t.Error("the seed does not decide the folds")
	}
}

func TestReadFolds(t *testing.T) {
	const good = `[{"test": [3], "model_selection": [{"train": [0, 2], "validation": [1]}]}]`
	want := []data.Fold{{Train: []int{0, 2}, Validation: []int{1}, Test: []int{3}}}
	if folds := Must(data.ReadFolds(strings.NewReader("\ufeff"+good), "f.json", 4))(t); !reflect.DeepEqual(folds.All, want) {
		t.Error(folds.All)
	}
	for text, want := range map[string]string{
		strings.Replace(good, "[3]", "[2]", 1):       "f.json: fold 0 names graph 2 twice",
		strings.Replace(good, "[3]", "[4]", 1):       "f.json: fold 0 names graph 4, but",
		strings.Replace(good, "[3]", "\n[\"3\"]", 1): "f.json:2: unexpected JSON string",
		good[:20]:         "f.json:1: unexpected end",
		`[{"test": [1]}]`: "f.json: fold 0 lacks",
	} {
		if _, err := data.ReadFolds(strings.NewReader(text), "f.json", 4); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALargeGroupIsTrainedOnAndIsNotTheValidationPart(t *testing.T) {
	d := &data.Dataset{Graphs: make([]*data.Graph, 300), ClassNames: []string{"a", "b"}}
	for i := range d.Graphs {
		d.Classes, d.Groups = append(d.Classes, i%2), append(d.Groups, string(rune('0'+max(i, 99))))
	}
	for _, fold := range Must(data.StratifiedFolds(d, 5, 0))(t).All {
		if err := fold.Check(300); err != nil || slices.Contains(fold.Validation, 0) || len(fold.Train)+len(fold.Validation)+len(fold.Test) != 300 {
			t.Errorf("%v: %+v", err, fold)
		}
	}
}
