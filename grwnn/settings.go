package grwnn

import "github.com/grwnn/grwnn/internal/model"

// Settings configure a model and its training. [model.Settings] documents each field:
//
//	go doc github.com/grwnn/grwnn/internal/model Settings
//
// The zero value is GRWNN, with the preset "paper" on the paper's datasets and "auto" on others. Every model has
// defaults of its own, which [model.Settings.Resolve] shows, and refuses a setting that it does not have.
// [model.Settings.Summary] names the model in a line.
type Settings = model.Settings
