package allowed

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
)

// unmoving lists the operations that cannot move a value along an axis without changing that axis's length.
var unmoving = []NodeType{
	NodeTypeAbs, NodeTypeNeg, NodeTypeSign, NodeTypeCeil, NodeTypeFloor, NodeTypeRound, NodeTypeSqrt, NodeTypeRsqrt,
	NodeTypeExp, NodeTypeExpm1, NodeTypeLog, NodeTypeLog1p, NodeTypeLogistic, NodeTypeTanh, NodeTypeErf, NodeTypeSin, NodeTypeCos,
	NodeTypeAdd, NodeTypeSub, NodeTypeMul, NodeTypeDiv, NodeTypeRem, NodeTypePow, NodeTypeAtan2, NodeTypeMax, NodeTypeMin, NodeTypeClamp,
	NodeTypeEqual, NodeTypeNotEqual, NodeTypeLessThan, NodeTypeLessOrEqual, NodeTypeGreaterThan, NodeTypeGreaterOrEqual,
	NodeTypeLogicalAnd, NodeTypeLogicalOr, NodeTypeLogicalXor, NodeTypeLogicalNot, NodeTypeIsFinite, NodeTypeIsNaN, NodeTypeWhere,
	NodeTypeIdentity, NodeTypeConvertDType, NodeTypeBroadcastInDim, NodeTypeTranspose, NodeTypeSlice, NodeTypeConcatenate,
	NodeTypeReduceSum, NodeTypeReduceProduct, NodeTypeReduceMax, NodeTypeReduceMin, NodeTypeArgMinMax, NodeTypeDotGeneral,
}

// treatsEachAlone tells whether an operation does the same to each entry of the axis that has this length, and mixes none.
func treatsEachAlone(n *Node, sources []*Node, length int) bool {
	along := slices.DeleteFunc(slices.Clone(sources), func(source *Node) bool { return !hasAxis(source, length) })
	if len(along) == 0 {
		return !hasAxis(n, length) || n.Type() == NodeTypeBroadcastInDim
	}
	if slices.ContainsFunc(append(along, n), func(x *Node) bool { return countAxes(x, length) != 1 }) {
		return false
	}
	switch n.Type() {
	case NodeTypeReshape:
		return sizeBefore(n, length) == sizeBefore(sources[0], length)
	case NodeTypeGather: // it may look indices up in a table
		return !hasAxis(sources[0], length)
	case NodeTypeSplitNode:
		return n.Inputs()[0].Type() == NodeTypeOptimizationBarrier
	}
	return slices.Contains(unmoving, n.Type())
}

func hasAxis(n *Node, length int) bool { return countAxes(n, length) > 0 }

func countAxes(n *Node, length int) (count int) {
	if n.NumOutputs() != 1 {
		return 0
	}
	for _, dimension := range n.Shape().Dimensions {
		if dimension == length {
			count++
		}
	}
	return count
}

// sizeBefore multiplies the lengths of the axes before the one with this length.
func sizeBefore(n *Node, length int) int {
	size, dimensions := 1, n.Shape().Dimensions
	for _, dimension := range dimensions[:slices.Index(dimensions, length)] {
		size *= dimension
	}
	return size
}
