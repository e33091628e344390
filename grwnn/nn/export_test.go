package nn

import "testing"

const BlockRows = blockRows

// LimitChunks lowers the bound on a tensor of a solve, until the test ends.
func LimitChunks(t *testing.T, values int) {
	usual := chunkValues
	t.Cleanup(func() { chunkValues = usual })
	chunkValues = values
}
