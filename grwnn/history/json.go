package history

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// number is a measured value in JSON, with six digits. JSON has no NaN or infinity, so those are
// the strings "NaN", "+Inf" and "-Inf".
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(n), 'g', 6, 64)
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		text = strconv.Quote(text)
	}
	return []byte(text), nil
}

func (n *number) UnmarshalJSON(text []byte) error {
	spelled, err := strconv.Unquote(string(text))
	if err != nil {
		spelled = string(text)
	}
	value, err := strconv.ParseFloat(spelled, 64)
	*n = number(value)
	return err
}

func (m *Metrics) fields() map[string]*float64 {
	return map[string]*float64{"loss": &m.Loss, "accuracy": &m.Accuracy, "capped": &m.Capped, "diverged": &m.Diverged}
}

// MarshalJSON writes an object, spelling NaN and infinities as strings.
func (m Metrics) MarshalJSON() ([]byte, error) {
	object := map[string]number{}
	for name, value := range m.fields() {
		object[name] = number(*value)
	}
	for name, value := range m.Others {
		object[name] = number(value)
	}
	return json.Marshal(object)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (m *Metrics) UnmarshalJSON(text []byte) error {
	var object map[string]number
	err := json.Unmarshal(text, &object)
	*m = Metrics{}
	for name, value := range object {
		m.set(name, float64(value))
	}
	return err
}

const validation = "validation_"

// epochFields finds the field of an Epoch that each curve is of.
var epochFields = map[string]func(*Epoch) *float64{
	"loss":                  func(e *Epoch) *float64 { return &e.Loss },
	"accuracy":              func(e *Epoch) *float64 { return &e.Accuracy },
	"skipped":               func(e *Epoch) *float64 { return &e.Skipped },
	"learning_rate":         func(e *Epoch) *float64 { return &e.LearningRate },
	"seconds":               func(e *Epoch) *float64 { return &e.Seconds },
	validation + "loss":     func(e *Epoch) *float64 { return &e.Validation.Loss },
	validation + "accuracy": func(e *Epoch) *float64 { return &e.Validation.Accuracy },
	validation + "capped":   func(e *Epoch) *float64 { return &e.Validation.Capped },
	validation + "diverged": func(e *Epoch) *float64 { return &e.Validation.Diverged },
	"forward_iterations":    func(e *Epoch) *float64 { return &e.Forward.Iterations },
	"forward_capped":        func(e *Epoch) *float64 { return &e.Forward.Capped },
	"forward_diverged":      func(e *Epoch) *float64 { return &e.Forward.Diverged },
	"backward_iterations":   func(e *Epoch) *float64 { return &e.Backward.Iterations },
	"backward_capped":       func(e *Epoch) *float64 { return &e.Backward.Capped },
	"backward_diverged":     func(e *Epoch) *float64 { return &e.Backward.Diverged },
}

// MarshalJSON writes an object with one array for each curve, spelling NaN and infinities as strings.
func (h History) MarshalJSON() ([]byte, error) {
	curves := map[string][]number{}
	for _, e := range h {
		for name, field := range epochFields {
			curves[name] = append(curves[name], number(*field(&e)))
		}
		for name, value := range e.Validation.Others {
			curves[validation+name] = append(curves[validation+name], number(value))
		}
	}
	return json.Marshal(curves)
}

// UnmarshalJSON reads what MarshalJSON writes. A missing curve is zero.
func (h *History) UnmarshalJSON(text []byte) error {
	var curves map[string][]number
	if err := json.Unmarshal(text, &curves); err != nil {
		return err
	}
	*h = make(History, len(curves["loss"]))
	for name, curve := range curves {
		field := epochFields[name]
		score, isScore := strings.CutPrefix(name, validation)
		for i := range min(len(curve), len(*h)) {
			if e := &(*h)[i]; field != nil {
				*field(e) = float64(curve[i])
			} else if isScore {
				e.Validation.set(score, float64(curve[i]))
			}
		}
	}
	return nil
}
