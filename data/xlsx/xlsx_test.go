package xlsx_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/xuri/excelize/v2"

	"github.com/grwnn/grwnn/data"
	_ "github.com/grwnn/grwnn/data/xlsx"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestAWorkbookGivesWhatItsTablesGiveAsCSV(t *testing.T) {
	book := Must(data.Open(t.Context(), "testdata/pandas.xlsx", data.ReadOptions{}))(t)
	tables := Must(data.Open(t.Context(), "../testdata/pandas", data.ReadOptions{}))(t)
	if book.Digest() != tables.Digest() || !slices.Equal(book.ClassNames, tables.ClassNames) || book.Graphs[1].VertexNames[1] != "Ω x" {
		t.Errorf("%+v", book)
	}
	if !strings.Contains(fmt.Sprint(book.Remarks), `from the sheet "Edges", and these are not used: Notes`) {
		t.Error(book.Remarks)
	}
}

// workbook has rows from the cell B3 on, and shows numbers with no decimals.
func workbook(t testing.TB, rows ...[]any) []byte {
	book := excelize.NewFile()
	style := Must(book.NewStyle(&excelize.Style{NumFmt: 1}))(t)
	for i, row := range rows {
		Must(0, book.SetSheetRow("Sheet1", fmt.Sprint("B", i+3), &row))(t)
	}
	Must(0, book.SetCellStyle("Sheet1", "B3", "F8", style))(t)
	return Must(book.WriteToBuffer())(t).Bytes()
}

func read(t *testing.T, namesAndFiles ...any) (*data.Dataset, error) {
	files := fstest.MapFS{}
	for at := 0; at < len(namesAndFiles); at += 2 {
		files[namesAndFiles[at].(string)] = &fstest.MapFile{Data: namesAndFiles[at+1].([]byte)}
	}
	return data.Read(t.Context(), files, data.ReadOptions{})
}

func TestNumbersKeepTheirDigitsAndFaultsTheirRow(t *testing.T) {
	matrix := workbook(t, []any{nil, "a", "b"}, []any{"a", 0, 1234.0625}, []any{"b", 1234.0625, 0})
	labels := workbook(t, []any{"graph", "y"}, []any{"m", 0.125})
	d := Must(read(t, "m.xlsx", matrix, "labels.xlsx", labels, "~$m.xlsx", []byte("a lock")))(t)
	if d.Graphs[0].Adjacency().At(0, 1) != 1234.0625 || d.Values[0] != 0.125 {
		t.Errorf("%+v", d)
	}
	_, err := read(t, "e.xlsx", workbook(t, []any{"source", "target", "weight"}, []any{"two\nlines", "b", 1}, nil, []any{"b", "c", -1}))
	if err == nil || !strings.HasPrefix(err.Error(), "e.xlsx:6: the weight -1") {
		t.Error(err)
	}
}

// withSheet returns a workbook whose only sheet has this XML. If claimed is not 0, the archive gives it as the sheet's size.
func withSheet(t testing.TB, template []byte, xml string, claimed uint64) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, file := range Must(zip.NewReader(bytes.NewReader(template), int64(len(template))))(t).File {
		switch {
		case file.Name != "xl/worksheets/sheet1.xml":
			Must(0, w.Copy(file))(t)
		case claimed > 0:
			Must(w.CreateRaw(&zip.FileHeader{Name: file.Name, UncompressedSize64: claimed}))(t)
		default:
			Must(io.WriteString(Must(w.Create(file.Name))(t), xml))(t)
		}
	}
	Must(0, w.Close())(t)
	return packed.Bytes()
}

const oneEdge = `<worksheet><sheetData><row r="1"><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row><c><v>1</v></c><c r="B2"><v>2</v></c></row>`

func TestDamagedAndHugeWorkbooksAreRefused(t *testing.T) {
	template := workbook(t, []any{"source", "target"})
	if d := Must(read(t, "b.xlsx", withSheet(t, template, oneEdge+"</sheetData></worksheet>", 0)))(t); d.Graphs[0].Size() != 1 {
		t.Error("the whole sheet has an edge")
	}
	for want, file := range map[string][]byte{
		"not a whole .xlsx workbook": template[:len(template)/2],
		"sheet1.xml is damaged":      withSheet(t, template, oneEdge, 0),
		"every sheet is empty":       workbook(t),
		"exceeds":                    withSheet(t, template, "", 1<<30),
		"as CSV, the workbook would": withSheet(t, template, oneEdge+`<row r="99999"><c r="XFD99999"><v>1</v></c></row></sheetData></worksheet>`, 0),
	} {
		_, err := read(t, "b.xlsx", file)
		if _, located := errors.AsType[*data.ParseError](err); !located || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCellsDoNotLinkTheLibrary(t *testing.T) {
	linked := string(Must(exec.CommandContext(t.Context(), "go", "list", "-deps", "../catalog", "../../notebooks/nb", "../../grwnn/experiment").Output())(t))
	if !strings.Contains(linked, "grwnn/data\n") || strings.Contains(linked, "excelize") {
		t.Error("only the command and package xlsx may import excelize")
	}
}

func FuzzWorkbook(f *testing.F) {
	template := workbook(f, []any{"source", "target"})
	f.Add([]byte(oneEdge+"</sheetData></worksheet>"), true)
	f.Add(template, false)
	f.Fuzz(func(t *testing.T, file []byte, isSheet bool) {
		if isSheet {
			file = withSheet(t, template, string(file), 0)
		}
		if d, err := read(t, "b.xlsx", file); err == nil {
			Must(0, d.Check())(t)
		}
	})
}
