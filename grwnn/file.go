package grwnn

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/model/svm"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// fileFormat is the version that Save writes. Load must read it and all earlier ones.
// Format 2 adds calibration, ensembles and several targets, which a reader of format 1 would overlook.
// In format 3 GraphSAGE has no ReLU after a sum or a mean, unless it is marked as legacy.
// Format 4 adds thresholds, loops at lone vertices, ensembles of folds, and what the training graphs were like.
const fileFormat = 4

type file struct {
	Format int             `json:"grwnn_format"`
	SHA256 string          `json:"sha256"` // of Model's text
	Model  json.RawMessage `json:"model"`
}

type savedModel struct {
	Settings Settings             `json:"settings"`
	Encoding data.Encoding        `json:"encoding"`
	Task     task.Task            `json:"task"`
	Learnt   model.Learnt         `json:"training_graphs"`
	Report   Report               `json:"report"`
	Weights  map[string][]float32 `json:"weights,omitzero"`
	// Further has the weights of an ensemble's other members.
	Further []map[string][]float32 `json:"further_weights,omitzero"`
	SVM     *svm.Model             `json:"svm,omitzero"`
}

func checksum(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// Save writes the model to one file, which is replaced whole or not at all.
func (m *Model) Save(name string) error {
	saved := savedModel{Settings: m.Settings, Encoding: m.Encoding, Task: m.task, Learnt: m.learnt, Report: m.Report, SVM: m.svm}
	if m.svm == nil {
		saved.Weights = m.weights.Named(m.network())
	}
	for _, weights := range m.further {
		saved.Further = append(saved.Further, weights.Named(m.network()))
	}
	body, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	text, err := json.Marshal(file{fileFormat, checksum(body), body})
	if err != nil {
		return err
	}
	return cache.WriteFile(name, append(text, '\n'))
}

// Load reads a model that Save wrote.
func Load(name string) (*Model, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	m, err := decodeModel(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func decodeModel(text []byte) (*Model, error) {
	var f file
	switch err := json.Unmarshal(text, &f); {
	case err != nil || f.Format < 1:
		return nil, errors.New("not a saved model, or one that was cut short")
	case f.Format > fileFormat:
		return nil, fmt.Errorf("saved in format %d by a newer release; this one reads up to format %d", f.Format, fileFormat)
	case f.SHA256 != checksum(f.Model):
		return nil, errors.New("the checksum does not match: the file was damaged or edited")
	}
	var saved savedModel
	if err := json.Unmarshal(f.Model, &saved); err != nil {
		return nil, err
	}
	if f.Format < 3 {
		saved.Learnt.Legacy = true
	}
	settings, err := model.FromFile(saved.Settings).Resolve(nil) // an option newer than the file takes its default
	if err := cmp.Or(err, saved.Task.Check()); err != nil {
		return nil, err
	}
	m := &Model{Settings: settings, Encoding: saved.Encoding, Report: saved.Report, learnt: saved.Learnt}
	m.setTask(saved.Task)
	if len(m.Report.Targets) > len(m.Targets) {
		return nil, errors.New("the report has more targets than the model")
	}
	if settings.Family().IsKernel() {
		m.svm = cmp.Or(saved.SVM, &svm.Model{})
		return m, m.svm.Check(len(m.ClassNames))
	}
	if err := m.checkRevision(); err != nil {
		return nil, err
	}
	for _, named := range saved.Further {
		weights, err := step.Join(m.network(), named)
		if err != nil {
			return nil, err
		}
		m.further = append(m.further, weights)
	}
	m.weights, err = step.Join(m.network(), saved.Weights)
	return m, err
}
