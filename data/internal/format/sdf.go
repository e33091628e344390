package format

import (
	"strings"

	"github.com/grwnn/grwnn/data/internal/molecule"
	"github.com/grwnn/grwnn/data/internal/text"
)

// readSDF cuts a file into its records. A record's first line is its name.
func (r *Reader) readSDF(name string) error {
	var record []string
	end := func(line int) (err error) {
		if whole := strings.Join(record, "\n"); strings.TrimSpace(whole) != "" {
			_, err = r.addMolecule(text.Place{File: name, Line: line - len(record)}, strings.TrimSpace(record[0]), molecule.SDF, whole+"\n\n$$$$\n")
		}
		record = nil
		return err
	}
	last := 0
	if err := text.ReadLines(r.files, name, text.MaxFileBytes, func(line int, content []byte) error {
		last = line
		if strings.TrimSpace(string(content)) == "$$$$" {
			return end(line)
		}
		record = append(record, string(content))
		return nil
	}); err != nil {
		return err
	}
	return end(last + 1)
}
