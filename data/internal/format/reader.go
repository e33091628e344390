package format

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/molecule"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Reader fills a draft from the files of one dataset.
type Reader struct {
	*draft.Draft
	files fs.FS
	// FolderFormat is "TU" or "OGB" for a folder in that format, which gives a numbered draft. It is otherwise empty.
	FolderFormat string
	// TakePart may be set for one file, and is then given each full part of its molecules. The last stay in the draft.
	TakePart func(part *draft.Draft) error
	// names are the files of graphs, or else the one mark of such a folder.
	names []string
	// others are all the files around them, and tables those of them that describe vertices or graphs.
	others, tables []string

	usedTables   map[string]bool
	readVertices bool
	// sheets holds the sheets of workbooks as CSV. Of them, graphSheet describes the graphs.
	sheets     map[string][]byte
	graphSheet string
}

func newReader(files fs.FS, title string, names, others []string, options draft.Options) *Reader {
	r := &Reader{Draft: draft.New(title, options), files: files, names: names, others: others, usedTables: map[string]bool{}, sheets: map[string][]byte{}}
	r.FirstFile = text.Place{File: names[0]}
	r.tables = slices.DeleteFunc(slices.Clone(others), func(name string) bool {
		return !isTable(name) || !companionName.MatchString(text.Stem(name)) || slices.Contains(names, name)
	})
	return r
}

// ForFile returns the reader of a file that [IsKnown], and of the tables beside it.
func ForFile(name string, options draft.Options) *Reader {
	return newReader(hostFiles{}, text.Stem(name), []string{name}, neighbours(name), options)
}

// ForFolder returns the reader of the dataset that is nearest to the top, at most two folders deep.
func ForFolder(files fs.FS, title string, options draft.Options) (*Reader, error) {
	var all, nearest []string
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		names, _ := fs.Glob(files, pattern) // the pattern is sound
		names = slices.DeleteFunc(names, func(name string) bool {
			return strings.Contains("/"+name, "/.") || strings.Contains(name, "__MACOSX") // a Mac adds those
		})
		marks := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return folderFormatOf(name) == "" })
		if len(marks) > 1 {
			return nil, fmt.Errorf("several datasets, name the folder of one: %s", strings.Join(marks, ", "))
		}
		if len(marks) == 1 {
			r := newReader(files, title, marks, nil, options)
			r.FolderFormat = folderFormatOf(marks[0])
			return r, nil
		}
		all = append(all, names...)
		if len(nearest) == 0 {
			nearest = graphFiles(names, options)
		}
	}
	if len(nearest) > 0 {
		return newReader(files, title, nearest, all, options), nil
	}
	for _, name := range all {
		if err := checkExtension(name); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("this is not a TU dataset or an OGB one, and no file of graphs ends in one of " + KnownExtensions())
}

// CheckAlone returns an error if a file's name shows that it cannot be read, or not alone.
func CheckAlone(name string) error {
	if strings.HasSuffix(name, tuMark) || strings.HasSuffix(name, "_A.txt") {
		return fmt.Errorf("%s is one file of a TU dataset: name its folder", name)
	}
	return checkExtension(name)
}

// ReadGraphs adds the graphs of all files to the draft.
func (r *Reader) ReadGraphs(ctx context.Context) error {
	if r.FolderFormat != "" {
		r.Numbered = &draft.Numbered{Task: r.Options.Task}
		return folderFormats[r.FolderFormat](r, r.names[0])
	}
	for _, name := range r.names {
		first := len(r.Graphs)
		if err := formats[text.Extension(name)](r, name); err != nil {
			return err
		}
		if len(r.Graphs) == first {
			return text.Place{File: name}.Fault("there are no graphs")
		}
		r.NameGraphs(first, name, len(r.names) > 1)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// partSize is the number of molecules in a full part.
const partSize = 4096

// addMolecule is the draft's AddMolecule, which first hands over a part that is full.
func (r *Reader) addMolecule(at text.Place, name string, format molecule.Format, source string) (*draft.Graph, error) {
	if r.TakePart != nil && len(r.Graphs) == partSize {
		if err := r.TakePart(r.CutPart()); err != nil {
			return nil, err
		}
	}
	return r.AddMolecule(at, name, format, source), nil
}

// DescribeGraphs adds what the files around the graphs say of them. It finds the graphs by their
// names, so any molecules must be parsed first.
func (r *Reader) DescribeGraphs() error {
	if r.Options.VertexTable != "" && !r.readVertices {
		return text.Place{File: r.Options.VertexTable}.Fault("a table of vertices goes with a table or a list of edges")
	}
	if err := r.joinGraphTable(); err != nil {
		return err
	}
	if r.readsFolder() {
		r.tellSkippedFiles()
	}
	return nil
}

// readsFolder is false if the user named one file.
func (r *Reader) readsFolder() bool {
	_, alone := r.files.(hostFiles)
	return !alone
}

// hostFiles opens paths as the user wrote them.
type hostFiles struct{}

func (hostFiles) Open(name string) (fs.File, error) { return os.Open(name) }

// neighbours lists the paths in a file's folder, or none if that cannot be read.
func neighbours(name string) []string {
	dir, _ := filepath.Split(name)
	entries, _ := os.ReadDir(filepath.Dir(name))
	return xslices.Map(entries, func(e fs.DirEntry) string { return dir + e.Name() })
}
