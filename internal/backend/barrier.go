package backend

import (
	"github.com/gomlx/go-xla/pkg/stablehlo"

	"github.com/grwnn/grwnn/internal/compat"
)

// Only the programs that can open a backend link go-xla, so compat gets its barrier from here.
func init() {
	compat.Barrier = func(value any) (any, error) {
		results, err := stablehlo.OptimizationBarrier(value.(*stablehlo.Value))
		if err != nil {
			return nil, err
		}
		return results[0], nil
	}
}
