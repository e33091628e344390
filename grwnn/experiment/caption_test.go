package experiment

import (
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestCaptionsCountOneInTheSingular(t *testing.T) {
	subject, plan := shipped(t, "ENZYMES")
	plan.Counts, plan.Sizes = []int{5}, []int{25} // only the first has ten folds
	figure := Must(Figure2(t.Context(), subject, plan))(t)
	var one, two Record
	one.Settings.Epochs, two.Settings.Epochs = 1, 2
	for want, caption := range map[string]string{
		"Over the 1 point with": figure.Caption,
		" 1 epoch,":             provenance(subject, Quick, []Record{one}),
		" 1, 2 epochs,":         provenance(subject, Quick, []Record{one, two}),
		"1 run computed":        origin([]Record{{New: true}, {}}),
	} {
		if !strings.Contains(caption, want) {
			t.Errorf("%q is not in %q", want, caption)
		}
	}
}
