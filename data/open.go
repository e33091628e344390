package data

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/data/internal/format"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Open reads a dataset from a file, a folder or a zip archive. A fault in a file is a *ParseError.
//
// A file's format goes by its extension, after any .gz: tables of edges or of SMILES, edge lists and
// adjacency matrices (.csv, .tsv, .txt, .edges, .edgelist, .npy), GraphML, JSON (.json, .jsonl), graph6
// (.g6, .d6) and molecules (.sdf, .mol, .smi). A program that imports package data/xlsx also reads
// workbooks. A folder or an archive holds a TU dataset, an OGB dataset, or such files. Molecules are
// parsed by RDKit, which is installed on first use.
//
// What takes long to parse is kept in the cache, and loads from there the next time.
func Open(ctx context.Context, name string, options ReadOptions) (*Dataset, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	inputs := []string{name}
	if info.IsDir() {
		inputs = format.OGBFiles(name)
	} else if err := format.CheckAlone(name); err != nil {
		return nil, err
	} else if format.IsKnown(name) {
		return build(ctx, format.ForFile(name, options.forDraft()), options)
	}
	parse := func() (*Dataset, error) { return readInside(ctx, name, info.IsDir(), options) }
	if sizeOf(inputs) < worthCaching || options.VertexTable+options.GraphTable != "" {
		return parse()
	}
	return cached(inputs, options, parse)
}

// Read is Open for a folder or an archive that is at hand as a file system.
func Read(ctx context.Context, files fs.FS, options ReadOptions) (*Dataset, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	return read(ctx, files, "graphs", options)
}

// ParseError is a fault in a file. Its fields are File, Line, which counts from 1 and is zero for a
// fault of the file as a whole, and the cause Err. It prints as "file:line: cause".
type ParseError = text.ParseError

func read(ctx context.Context, files fs.FS, title string, options ReadOptions) (*Dataset, error) {
	r, err := format.ForFolder(files, title, options.forDraft())
	if err != nil {
		return nil, err
	}
	return build(ctx, r, options)
}

// readInside is read for a folder or an archive, whose name it gives to the dataset and to any error.
// It unpacks nothing to disk.
func readInside(ctx context.Context, name string, isFolder bool, options ReadOptions) (*Dataset, error) {
	files := os.DirFS(name)
	if !isFolder {
		archive, err := zip.OpenReader(name)
		if err != nil && text.Extension(name) == ".zip" {
			return nil, fmt.Errorf("%s is not a whole zip archive: %w", name, err)
		}
		if err != nil {
			return nil, fmt.Errorf("the format of %s is not known: its name ends in none of %s, and it is no zip archive: %w", name, format.KnownExtensions(), err)
		}
		defer archive.Close()
		files = archive
	}
	absolute, _ := filepath.Abs(name) // only for its last element
	d, err := read(ctx, files, text.Stem(absolute), options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

func sizeOf(names []string) (size int64) {
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return size
}
