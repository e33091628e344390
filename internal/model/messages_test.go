package model

import (
	"reflect"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestASyntaxTreeGetsTokenEdgesAndInverses(t *testing.T) {
	g := Must(data.NewDirectedGraph(3, []data.Edge{{From: 0, To: 1}, {From: 0, To: 2}}))(t)
	g.Tokens = []int32{1, 2}
	got := Messages{data.NewEncoding([]*data.Graph{g})}.Of(g)
	want := batch.EdgeList{
		From: []int32{0, 1, 0, 2, 1, 2}, To: []int32{1, 0, 2, 0, 2, 1},
		Features: []float32{0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1}, // whether it leads to the next token, and whether it is an inverse
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
