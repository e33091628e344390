package data

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/molecule"
)

// findMolecules returns the text as a table of SMILES, or nil if it is none. A table of edges is one
// only if the options name its column of SMILES.
func (d *draft) findMolecules(name string, text []byte, hasEdges bool) *sheet {
	if hasEdges && d.options.SMILES == "" {
		return nil
	}
	if s := findSheet(name, text, d.options.smilesNames()); s != nil || d.options.SMILES != "" {
		return s
	}
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	if isComment(string(firstLine)) {
		return nil
	}
	header := strings.FieldsFunc(string(firstLine), func(r rune) bool { return strings.ContainsRune(",;\t|\"\r", r) })
	if column := likelySMILES(header); column != "" {
		return findSheet(name, text, []string{column})
	}
	return nil
}

// likelySMILES returns the first name that has "smiles" in it, or else MoleculeNet's "mol", or "".
func likelySMILES(header []string) string {
	at := slices.IndexFunc(header, func(name string) bool { return strings.Contains(plain(name), "smiles") })
	if at < 0 {
		at = indexOfName(header, "mol")
	}
	return strings.TrimSpace(cellAt(header, at))
}

// moleculeKeys are what databases call a molecule's identifier, beside the rowKeys of any table.
var moleculeKeys = strings.Fields("molecule_chembl_id chembl_id cid pubchem_cid pubchem_compound_cid zinc_id drugbank_id compound_name molecule_name")

// readSMILES reads a table with a molecule in each row. Its other columns describe the molecules.
func (d *draft) readSMILES(s *sheet) error {
	var taken []int
	o := d.options
	smiles := s.take(&taken, o.smilesNames()...)
	if smiles < 0 {
		smiles = s.take(&taken, likelySMILES(s.header))
		d.dataset.remark("%s: the molecules are from the column %q; ReadOptions.SMILES names another", s.file, s.header[smiles])
	}
	key := s.take(&taken, slices.Concat(rowKeys, moleculeKeys)...)
	if key >= 0 && lists(o.namedColumns(), s.header[key]) {
		taken = taken[:1]
	}
	d.molecules.fromTable = true
	rest := s.rest(taken)
	return s.each(func(at place, cells []string) error {
		g := d.addMolecule(at, cellAt(cells, key), molecule.SMILES, cells[smiles])
		for _, column := range rest {
			d.about.set(g.row, s.header[column], cells[column])
		}
		return nil
	})
}

// smiLine matches a SMILES with any extension of CXSMILES, what separates it from the rest, and the rest.
var smiLine = regexp.MustCompile(`(?s)^([^\s,;]*(?:\s+\|[^|]*\|)?) *([\t,;]?)(.*)$`)

// cutSMI returns a line's SMILES and its further fields. Where only spaces follow the SMILES, the
// rest is one name, unless spacesSeparate.
func cutSMI(line string, spacesSeparate bool) (smiles string, fields []string, err error) {
	parts := smiLine.FindStringSubmatch(line)
	smiles, separator, rest := parts[1], parts[2], parts[3]
	if separator == "" && strings.Contains(rest, "\t") {
		separator = "\t"
	}
	switch {
	case strings.TrimSpace(rest) == "":
	case separator == "\t":
		fields = strings.Split(rest, separator)
	case separator != "":
		fields, err = newCSVReader([]byte(rest), rune(separator[0])).Read()
	case spacesSeparate:
		fields = strings.Fields(rest)
	default:
		fields = []string{strings.Join(strings.Fields(rest), " ")}
	}
	return strings.Trim(smiles, `"`), trimmed(fields), err
}

// readSMI reads lines of a SMILES, an optional name, and further columns, which a header may name.
func (d *draft) readSMI(files fs.FS, name string) error {
	var header []string // of the fields after the SMILES
	key := 0            // the field that names the molecule
	return readLines(files, name, maxDocument, func(line int, text []byte) error {
		content, at := strings.TrimSpace(string(text)), place{file: name, line: line}
		if content == "" || isComment(content) {
			return nil
		}
		smiles, fields, err := cutSMI(content, len(header) > 1)
		if err != nil {
			return err
		}
		if lists(d.options.smilesNames(), smiles) || strings.Contains(plain(smiles), "smiles") {
			_, header, err = cutSMI(content, true)
			key, d.molecules.fromTable = d.nameColumn(name, header), true
			return err
		}
		if header != nil && len(fields) > len(header) {
			return at.fault("%d values, but the header has %d: separate the columns by tabs if a name has spaces", 1+len(fields), 1+len(header))
		}
		fields = append(fields, make([]string, max(0, max(1, len(header))-len(fields)))...)
		g := d.addMolecule(at, cellAt(fields, key), molecule.SMILES, smiles)
		for i, field := range fields {
			column := fmt.Sprint("column ", i+2)
			if header != nil {
				column = cmp.Or(header[i], column)
			}
			if i != key {
				d.about.set(g.row, column, field)
			}
		}
		return nil
	})
}

// nameColumn returns the position of the molecules' names among the further columns of a .smi file, or −1.
// It is the first, as the format has it, unless the header says otherwise.
func (d *draft) nameColumn(file string, header []string) int {
	if at := indexOfName(header, slices.Concat(rowKeys, moleculeKeys)...); at >= 0 || len(header) == 0 {
		return max(at, 0)
	}
	if lists(slices.Concat(targetKeys, d.options.namedColumns()), header[0]) {
		return -1
	}
	d.dataset.remark("%s: the column %q names the molecules, unless ReadOptions.Target names it", file, header[0])
	return 0
}

// readSDF cuts a file into its records. A record's first line is its name.
func (d *draft) readSDF(files fs.FS, name string) error {
	var record []string
	end := func(line int) {
		if text := strings.Join(record, "\n"); strings.TrimSpace(text) != "" {
			d.addMolecule(place{file: name, line: line - len(record)}, strings.TrimSpace(record[0]), molecule.SDF, text+"\n\n$$$$\n")
		}
		record = nil
	}
	last := 0
	if err := readLines(files, name, maxDocument, func(line int, text []byte) error {
		last = line
		if strings.TrimSpace(string(text)) == "$$$$" {
			end(line)
		} else {
			record = append(record, string(text))
		}
		return nil
	}); err != nil {
		return err
	}
	end(last + 1)
	return nil
}
