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
		exhibit, err := tables[name](r.cmd.Context(), r.plan)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := r.save(name, exhibit); err != nil {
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

// distinctNames tells equal names apart by their sources' folders, and else by a number. Names that
// differ in letter case alone count as equal, as they do in some file systems.
func distinctNames(names, sources []string) (distinct []string) {
	among := func(all []string, name string) bool {
		return slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, name) })
	}
	for i, name := range names {
		folder := filepath.Base(filepath.Dir(filepath.Clean(sources[i])))
		shared := among(names[:i], name) || among(names[i+1:], name)
		if shared && strings.Trim(folder, "./") != "" {
			name = folder + "-" + name
		}
		numbered := name
		for n := 2; among(distinct, numbered); n++ {
			numbered = fmt.Sprint(name, "-", n)
		}
		distinct = append(distinct, numbered)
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
		exhibit, err := figures[name](r.cmd.Context(), subject, plan)
		if err != nil {
			return fmt.Errorf("%s: %w", name+suffix, err)
		}
		if err := r.save(name+suffix, exhibit); err != nil {
			return err
		}
	}
	return nil
}

func (r reproduction) save(name string, exhibit *plots.Exhibit) error {
	path := filepath.Join(r.out, name)
	if err := exhibit.Save(path); err != nil {
		return err
	}
	r.cmd.Printf("%s\nWrote %s.*\n\n", exhibit, path)
	return nil
}
