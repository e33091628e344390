// Package revision numbers the versions of each model. A revision is part of every record's key,
// and rises whenever the same settings and seed give the model other numbers, beyond rounding.
package revision

import "github.com/grwnn/grwnn/internal/model"

// Of returns a model's revision. The preset auto has its own.
func Of(name, preset string) int { return model.Of(name, preset).Revision }
