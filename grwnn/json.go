package grwnn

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

func (e *Epoch) fields() map[string]*float64 {
	fields := map[string]*float64{
		"loss": &e.Loss, "accuracy": &e.Accuracy, "skipped": &e.Skipped, "learning_rate": &e.LearningRate, "seconds": &e.Seconds,
	}
	for name, value := range e.Validation.fields() {
		fields[validation+name] = value
	}
	for name, pass := range map[string]*Pass{"forward": &e.Forward, "backward": &e.Backward} {
		fields[name+"_iterations"], fields[name+"_capped"], fields[name+"_diverged"] = &pass.Iterations, &pass.Capped, &pass.Diverged
	}
	return fields
}

// MarshalJSON writes an object with one array for each curve, spelling NaN and infinities as strings.
func (h History) MarshalJSON() ([]byte, error) {
	curves := map[string][]number{}
	for _, e := range h {
		for name, value := range e.fields() {
			curves[name] = append(curves[name], number(*value))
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
	for i := range *h {
		fields := (*h)[i].fields()
		for name, curve := range curves {
			switch score, isScore := strings.CutPrefix(name, validation); {
			case i >= len(curve):
			case fields[name] != nil:
				*fields[name] = float64(curve[i])
			case isScore:
				(*h)[i].Validation.set(score, float64(curve[i]))
			}
		}
	}
	return nil
}
