package format

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/molecule"
	"github.com/grwnn/grwnn/data/internal/text"
)

// findMolecules returns the text as a table of SMILES, or nil if it is none. A table of edges is one
// only if the options name its column of SMILES.
func (r *Reader) findMolecules(name string, content []byte, hasEdges bool) *text.Table {
	if hasEdges && r.Options.SMILES == "" {
		return nil
	}
	if s := text.FindTable(name, content, r.Options.SMILESNames()); s != nil || r.Options.SMILES != "" {
		return s
	}
	firstLine, _, _ := bytes.Cut(content, []byte("\n"))
	if text.IsComment(string(firstLine)) {
		return nil
	}
	header := strings.FieldsFunc(string(firstLine), func(r rune) bool { return strings.ContainsRune(",;\t|\"\r", r) })
	if column := likelySMILES(header); column != "" {
		return text.FindTable(name, content, []string{column})
	}
	return nil
}

// likelySMILES returns the first name that has "smiles" in it, or else MoleculeNet's "mol", or "".
func likelySMILES(header []string) string {
	at := slices.IndexFunc(header, func(name string) bool { return strings.Contains(text.Plain(name), "smiles") })
	if at < 0 {
		at = text.IndexOfName(header, "mol")
	}
	return strings.TrimSpace(text.CellAt(header, at))
}

// moleculeKeys are what databases call a molecule's identifier, beside the RowKeys of any table.
var moleculeKeys = strings.Fields("molecule_chembl_id chembl_id cid pubchem_cid pubchem_compound_cid zinc_id drugbank_id compound_name molecule_name")

// readSMILES reads a table with a molecule in each row. Its other columns describe the molecules.
func (r *Reader) readSMILES(s *text.Table) error {
	o := r.Options
	smiles := s.Take(o.SMILESNames()...)
	if smiles < 0 {
		smiles = s.Take(likelySMILES(s.Header))
		r.Remark("%s: the molecules are from the column %q; ReadOptions.SMILES names another", s.File, s.Header[smiles])
	}
	key := s.Take(slices.Concat(draft.RowKeys, moleculeKeys)...)
	if key >= 0 && text.Lists(o.NamedColumns(), s.Header[key]) {
		s.Taken = s.Taken[:1] // it is a target or a group too
	}
	r.Molecules.FromTable = true
	rest := s.Rest()
	return s.Each(func(at text.Place, cells []string) error {
		g, err := r.addMolecule(at, text.CellAt(cells, key), molecule.SMILES, cells[smiles])
		if err != nil {
			return err
		}
		for _, column := range rest {
			r.About.Set(g.Row, s.Header[column], cells[column])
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
		fields, err = text.NewCSVReader([]byte(rest), rune(separator[0])).Read()
	case spacesSeparate:
		fields = strings.Fields(rest)
	default:
		fields = []string{strings.Join(strings.Fields(rest), " ")}
	}
	return strings.Trim(smiles, `"`), text.Trimmed(fields), err
}

// readSMI reads lines of a SMILES, an optional name, and further columns, which a header may name.
func (r *Reader) readSMI(name string) error {
	var header []string // of the fields after the SMILES
	key := 0            // the field that names the molecule
	return text.ReadLines(r.files, name, text.MaxFileBytes, func(line int, raw []byte) error {
		content, at := strings.TrimSpace(string(raw)), text.Place{File: name, Line: line}
		if content == "" || text.IsComment(content) {
			return nil
		}
		smiles, fields, err := cutSMI(content, len(header) > 1)
		if err != nil {
			return err
		}
		if text.Lists(r.Options.SMILESNames(), smiles) || strings.Contains(text.Plain(smiles), "smiles") {
			_, header, err = cutSMI(content, true)
			key, r.Molecules.FromTable = r.nameColumn(name, header), true
			return err
		}
		if header != nil && len(fields) > len(header) {
			return at.Fault("%d values, but the header has %d: separate the columns by tabs if a name has spaces", 1+len(fields), 1+len(header))
		}
		fields = append(fields, make([]string, max(0, max(1, len(header))-len(fields)))...)
		g, err := r.addMolecule(at, text.CellAt(fields, key), molecule.SMILES, smiles)
		if err != nil {
			return err
		}
		for i, field := range fields {
			column := fmt.Sprint("column ", i+2)
			if header != nil {
				column = cmp.Or(header[i], column)
			}
			if i != key {
				r.About.Set(g.Row, column, field)
			}
		}
		return nil
	})
}

// nameColumn returns the position of the molecules' names among the further columns of a .smi file, or −1.
// It is the first, as the format has it, unless the header says otherwise.
func (r *Reader) nameColumn(file string, header []string) int {
	if at := text.IndexOfName(header, slices.Concat(draft.RowKeys, moleculeKeys)...); at >= 0 || len(header) == 0 {
		return max(at, 0)
	}
	if text.Lists(slices.Concat(draft.TargetKeys, r.Options.NamedColumns()), header[0]) {
		return -1
	}
	r.Remark("%s: the column %q names the molecules, unless ReadOptions.Target names it", file, header[0])
	return 0
}
