package data

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/internal/molecule"
)

// bondColumns counts OGB's labels of a bond: its order, its stereo and whether it is conjugated.
const bondColumns = 3

// readSMILES reads a table with a molecule in each row. Its other columns describe the molecules.
func (d *draft) readSMILES(s *sheet) error {
	var taken []int
	o := d.options
	smiles, key := s.take(&taken, smilesKeys...), s.take(&taken, rowKeys...)
	if key >= 0 && lists([]string{o.Target, o.Group}, s.header[key]) {
		taken = taken[:1]
	}
	rest, texts := s.rest(taken), []string{}
	if err := s.each(func(at place, cells []string) error {
		g := d.addGraph(at, cellAt(cells, key))
		for _, column := range rest {
			d.about.set(g.row, s.header[column], cells[column])
		}
		texts = append(texts, cells[smiles])
		return nil
	}); err != nil {
		return err
	}
	return d.parseMolecules(molecule.SMILES, texts)
}

// readSMI reads lines of a SMILES and an optional name.
func (d *draft) readSMI(files fs.FS, name string) error {
	var texts []string
	if err := readLines(files, name, maxDocument, func(line int, text []byte) error {
		if fields := strings.Fields(string(text)); len(fields) > 0 && !isComment(fields[0]) && indexOfName(smilesKeys, fields[0]) < 0 {
			d.addGraph(place{file: name, line: line}, strings.Join(fields[1:], " "))
			texts = append(texts, fields[0])
		}
		return nil
	}); err != nil {
		return err
	}
	return d.parseMolecules(molecule.SMILES, texts)
}

// readSDF cuts a file into its records. A record's first line is its name.
func (d *draft) readSDF(files fs.FS, name string) error {
	var texts, record []string
	end := func(line int) {
		if text := strings.Join(record, "\n"); strings.TrimSpace(text) != "" {
			d.addGraph(place{file: name, line: line - len(record)}, strings.TrimSpace(record[0]))
			texts = append(texts, text+"\n\n$$$$\n")
		}
		record = nil
	}
	last := 0
	if err := readLines(files, name, maxDocument, func(line int, text []byte) error {
		if last = line; strings.TrimSpace(string(text)) == "$$$$" {
			end(line)
		} else {
			record = append(record, string(text))
		}
		return nil
	}); err != nil {
		return err
	}
	end(last + 1)
	return d.parseMolecules(molecule.SDF, texts)
}

// parseMolecules fills in the draft's last graphs, one for each text.
func (d *draft) parseMolecules(format molecule.Format, texts []string) error {
	graphs := d.graphs[len(d.graphs)-len(texts):]
	return molecule.Parse(d.ctx, format, texts, os.Stderr, func(i int, m molecule.Molecule) {
		g := graphs[i]
		for _, property := range m.Properties {
			d.describe(g, property[0], property[1])
		}
		if g.cause = m.Cause; m.Cause != "" {
			return
		}
		var arcs []arc
		for at := 0; at < len(m.Ends); at += 2 {
			arcs = append(arcs, newArc(m.Ends[at], m.Ends[at+1]))
		}
		g.ready = fromArcs(len(m.Symbols), append([]arc(nil), arcs...), false)
		g.ready.addLabels(m.Atoms)
		if g.ready.Columns, g.ready.EdgeLabels = atomColumns, make([][]int, bondColumns); len(arcs) > 0 {
			g.ready.labelEdges(arcs, m.Bonds)
		}
		for v, symbol := range m.Symbols {
			g.ready.VertexNames = append(g.ready.VertexNames, symbol+strconv.Itoa(v+1))
		}
	})
}
