package grwnn

import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/settings"
	"github.com/grwnn/grwnn/internal/model"
)

// Settings configure a model and its training. [settings.Fields] documents each field:
//
//	go doc github.com/grwnn/grwnn/grwnn/settings Fields
//
// The zero value is GRWNN, with the preset "paper" on the paper's datasets and "auto" on others. Every model has
// defaults of its own, which [Settings.Resolve] shows, and refuses a setting that it does not have.
type Settings settings.Fields

// Resolve returns the settings with every default written out for a dataset, or an error that
// names each impossible one. With a nil dataset, a zero Lambda stays zero.
func (s Settings) Resolve(d *data.Dataset) (Settings, error) {
	resolved, err := model.Settings(s).Resolve(d)
	return Settings(resolved), err
}
