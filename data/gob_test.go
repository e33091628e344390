package data_test

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
)

func TestGobKeepsADataset(t *testing.T) {
	sent := catalog.MUTAG()
	sent.Notices, sent.Remarks = []string{"a notice"}, []string{"a remark"}
	for _, g := range sent.Graphs {
		g.Attributes = mat.NewDense(g.Order(), 2, nil)
		g.Attributes.Set(0, 1, 0.1)
	}
	var stream bytes.Buffer
	if err := gob.NewEncoder(&stream).Encode(sent); err != nil {
		t.Fatal(err)
	}
	var got data.Dataset
	if err := gob.NewDecoder(&stream).Decode(&got); err != nil || !reflect.DeepEqual(&got, sent) || got.Lambda == 0 {
		t.Errorf("got %+v and %v", got, err)
	}
	if err := gob.NewEncoder(&stream).Encode(&data.Dataset{}); err == nil {
		t.Error("a dataset with no graphs was sent")
	}
}
