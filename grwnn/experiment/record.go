package experiment

import (
	"time"

	"github.com/grwnn/grwnn/grwnn"
)

// Run is one training.
type Run struct {
	Fold     int            `json:"fold"`
	Settings grwnn.Settings `json:"settings"`
}

// Record is a finished Run, with its settings written out.
type Record struct {
	Data Identity `json:"data"`
	Run
	Revision int `json:"revision"`
	grwnn.Report
	// Validation scores the chosen epoch on the validation graphs.
	Validation grwnn.Metrics `json:"validation"`
	// Selected holds the settings that a kernel model chose on the validation graphs.
	Selected *grwnn.Settings `json:"selected,omitzero"`
	// SideBySide is the most runs that were on the machine at once, which bears on the times.
	SideBySide int       `json:"side_by_side"`
	Finished   time.Time `json:"finished"`
	// New is true if the run was computed just now.
	New bool `json:"-"`
}

// study lists the runs behind one result, such as a cell of a table.
type study struct {
	runs []Run
	// If choose is set, the runs are trials. From their records it makes the final runs, which are
	// always finals in number.
	choose func(trials []Record) []Run
	finals int
	// validationOnly leaves the test graphs unscored, because the runs inform a choice.
	validationOnly bool

	// level and folds say how much of the protocol it is.
	level Level
	folds int
	// full is the model's settings at level Paper, where an exhibit tells how they were cut down.
	full grwnn.Settings
}

// outcome is the records of a study.
type outcome struct {
	study
	trials, records []Record
}
