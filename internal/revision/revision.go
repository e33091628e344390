// Package revision numbers the versions of each model. A revision is part of every record's key,
// and rises whenever the same settings and seed give the model other numbers, beyond rounding.
package revision

import "strings"

var revisions = map[string]int{
	"grwnn": 1, "grwnn-fixed": 1, "rwnn": 1,
	"gin": 1, "graphsage": 1, "dgcnn": 1, "diffpool": 1, "ecc": 1,
	"gcn": 1, "gine": 1, "pna": 1,
	"sp": 1, "gr": 1, "wl": 1, "rw": 1,
	"auto": 1,
}

// Of returns a model's revision. The preset auto has its own.
func Of(model, preset string) int {
	if preset == "auto" {
		return revisions[preset]
	}
	return revisions[strings.TrimRight(model, "0123456789")]
}
