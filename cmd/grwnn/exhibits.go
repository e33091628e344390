package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/plots"
)

// writeAll makes the exhibits and writes their files.
func (r reproduction) writeAll() error {
	for _, name := range r.tables {
		if err := r.write(name, "", nil, r.plan); err != nil {
			return err
		}
	}
	switch {
	case len(r.figures) == 0:
		return nil
	case len(r.plan.Datasets) > 0:
		return r.writeOwnFigures(r.plan.Datasets)
	}
	return r.writePaperFigures()
}

// fileEnding matches what would make an exhibit save one file alone, as in a folder called edges.csv.
var fileEnding = regexp.MustCompile(`(?i)\.(csv|txt|md|tex|svg|png|pdf)$`)

// writeOwnFigures reads all sources before it trains, since the files' names depend on all of them.
func (r reproduction) writeOwnFigures(sources []string) error {
	var subjects []*experiment.Subject
	var names []string
	for _, source := range sources {
		subject, err := r.read.subject(source)
		if err != nil {
			return err
		}
		name := fileEnding.ReplaceAllString(filepath.Base(subject.Dataset.Name), "-$1")
		subjects, names = append(subjects, subject), append(names, name)
	}
	for i, name := range distinctNames(names, sources) {
		if err := r.writeFigures(subjects[i], r.plan, "-"+name); err != nil {
			return err
		}
	}
	return nil
}

// distinctNames tells equal names apart by their sources' folders, and else by a number.
func distinctNames(names, sources []string) (distinct []string) {
	taken := fileNames{}
	for i, name := range names {
		same := func(other string) bool { return strings.EqualFold(other, name) }
		shared := slices.ContainsFunc(names[:i], same) || slices.ContainsFunc(names[i+1:], same)
		folder := filepath.Base(filepath.Dir(filepath.Clean(sources[i])))
		if shared && strings.Trim(folder, "./") != "" {
			name = folder + "-" + name
		}
		distinct = append(distinct, taken.add(name, "-"))
	}
	return distinct
}

func (r reproduction) writePaperFigures() error {
	recorded, err := experiment.Recorded(paperDataset)
	if err != nil {
		return err
	}
	if r.plan.RecordedOnly {
		return r.writeFigures(recorded, r.plan, "")
	}
	if r.plan.Level == experiment.Standard && !r.plan.Fresh {
		err := r.writeFigures(recorded, r.plan, "")
		if !errors.Is(err, experiment.ErrNotRecorded) {
			return err
		}
	}
	subject, err := experiment.LoadOrMUTAG(r.cmd.Context(), paperDataset)
	if err != nil {
		return err
	}
	for _, text := range subject.Dataset.Notices {
		notice(r.cmd, text)
	}
	switch {
	case subject.Dataset.Name != paperDataset:
		return r.writeBoth(recorded, "", subject, "-"+subject.Dataset.Name)
	case r.bare && r.plan.Level == experiment.Quick:
		return r.writeBoth(recorded, "-full", subject, "")
	}
	return r.writeFigures(subject, r.plan, "")
}

// writeBoth writes the recorded figures and those of the plan, and says which files are which.
func (r reproduction) writeBoth(recorded *experiment.Subject, recordedSuffix string, subject *experiment.Subject, suffix string) error {
	if err := r.writeFigures(recorded, experiment.Plan{Level: experiment.Standard}, recordedSuffix); err != nil {
		return err
	}
	if err := r.writeFigures(subject, r.plan, suffix); err != nil {
		return err
	}
	for _, name := range r.figures {
		path := filepath.Join(r.out, name)
		r.cmd.Printf("%s%s.* is the full figure on %s, drawn from the built-in records.\n", path, recordedSuffix, paperDataset)
		r.cmd.Printf("%s%s.* is your own run on %s, at level %s.\n", path, suffix, subject.Dataset.Name, r.plan.Level)
	}
	return nil
}

func (r reproduction) writeFigures(subject *experiment.Subject, plan experiment.Plan, suffix string) error {
	show := plan.Progress
	for _, name := range r.figures {
		if show != nil {
			plan.Progress = func(line string, done float64) { show(name+" on "+line, done) }
		}
		if err := r.write(name, suffix, subject, plan); err != nil {
			return err
		}
	}
	return nil
}

// write makes one exhibit, and writes the files that are called after its name and the suffix.
func (r reproduction) write(name, suffix string, subject *experiment.Subject, plan experiment.Plan) error {
	exhibit, err := r.exhibit(name, subject, plan)
	if err != nil {
		return fmt.Errorf("%s: %w", name+suffix, err)
	}
	path := filepath.Join(r.out, name+suffix)
	if err := exhibit.Save(path); err != nil {
		return err
	}
	r.cmd.Printf("%s\nWrote %s.*\n\n", exhibit, path)
	return nil
}

// exhibit makes a figure on a subject, or with no subject a table.
func (r reproduction) exhibit(name string, subject *experiment.Subject, plan experiment.Plan) (*plots.Exhibit, error) {
	if subject == nil {
		return tables[name](r.cmd.Context(), plan)
	}
	return figures[name](r.cmd.Context(), subject, plan)
}
