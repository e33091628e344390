package plots

import (
	"os"
	"path/filepath"
	"strings"
)

// Exhibit is a figure or a table of the paper, with its caption, a short table to read, and all its numbers.
type Exhibit struct {
	// Figure may have no panels.
	Figure           Figure
	Caption          string
	Summary, Numbers Table
	// Folds lists each fold's score, for paired tests. It may be empty.
	Folds Table
}

// Save writes the figure to name.svg, .png and .pdf, the summary with the caption to name.txt, .md and
// .tex, the numbers to name.csv, and the folds to name-folds.csv. It creates the folder if need be.
func (e *Exhibit) Save(name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	for _, extension := range []string{".svg", ".png", ".pdf"} {
		if len(e.Figure.Panels) == 0 {
			break
		}
		if err := e.Figure.Save(name + extension); err != nil {
			return err
		}
	}
	captioned := e.Summary
	captioned.Caption = strings.TrimSpace(e.Caption + " " + e.Summary.Caption)
	files := map[string]string{".csv": string(e.Numbers.CSV()), ".txt": e.String() + "\n", ".md": captioned.Markdown(), ".tex": captioned.LaTeX()}
	if len(e.Folds.Header) > 0 {
		files["-folds.csv"] = string(e.Folds.CSV())
	}
	for ending, text := range files {
		if err := os.WriteFile(name+ending, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// String returns the caption and the summary.
func (e *Exhibit) String() string { return e.Caption + "\n\n" + e.Summary.String() }
