package compat

import (
	"reflect"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Stored returns x, computed into memory once and in its own shape. XLA would otherwise compute a
// cheap x again in each gather that reads it, or fuse it into a reshape and not vectorise it.
// Its gradient is stored too.
//
// That is so on a CPU. On a card it is x, since there each stored tensor costs a kernel's launch.
func Stored(x *Node) *Node {
	if ForCard(x.Graph()) {
		return x
	}
	return StoredEverywhere(x)
}

// StoredEverywhere is Stored on a card too. It is StableHLO's optimization barrier, which go-xla has and
// GoMLX does not. On other backends it is x.
func StoredEverywhere(x *Node) *Node {
	if err := Check(); err != nil {
		panic(err)
	}
	stored := IdentityWithCustomGradient(x, func(_, gradient *Node) *Node { return Stored(gradient) })
	ops := private(reflect.ValueOf(stored).Elem(), "outputOps")
	op := ops.Index(0).Elem()
	if Barrier == nil || op.Kind() != reflect.Pointer || op.Type().Elem().PkgPath() != gomlxPath+"/backends/xla" {
		return x
	}
	barrier, err := Barrier(private(op.Elem(), "value").Interface())
	if err != nil {
		panic(err)
	}
	own := reflect.New(op.Type().Elem()) // the identity shares its operation with x
	own.Elem().Set(op.Elem())
	private(own.Elem(), "value").Set(reflect.ValueOf(barrier))
	ops.Index(0).Set(own)
	return stored
}

// StoredInOrder is Stored for a transposed x. XLA would otherwise leave its values where they were, and
// every loop that reads them would jump.
func StoredInOrder(x *Node) *Node {
	return Reshape(Stored(Reshape(x, -1)), x.Shape().Dimensions...)
}
