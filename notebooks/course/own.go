package course

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/grwnn/grwnn/data"
)

// ModelFile names the file for a model of these graphs, folds and settings. Any change to them gives
// another name, so a new training replaces no earlier model, and an old model is never taken for a new one.
func ModelFile(d *data.Dataset, folds *data.Folds, settings any) (string, error) {
	facts := []any{d.Digest(), d.ClassNames, data.NewEncoding(d.Graphs), folds.Digest(), settings}
	for _, target := range d.Targets {
		facts = append(facts, target.Name, target.ClassNames)
	}
	text, err := json.Marshal(facts)
	return fmt.Sprintf("%s-%.4x.grwnn", d.Name, sha256.Sum256(text)), err
}
