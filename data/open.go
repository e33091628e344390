package data

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	inside := func(files fs.FS) (*Dataset, error) {
		whole, _ := filepath.Abs(name) // only for its last part
		d, err := read(ctx, files, stem(whole), options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return d, nil
	}
	var inputs []string
	var parse func() (*Dataset, error)
	switch {
	case info.IsDir():
		if inputs, _ = filepath.Glob(filepath.Join(name, filepath.Dir(ogbMark), "*.gz")); len(inputs) > 0 {
			splits, _ := filepath.Glob(filepath.Join(name, "split", "*", "*.gz"))
			inputs = append(inputs, splits...)
		}
		parse = func() (*Dataset, error) { return inside(os.DirFS(name)) }
	case strings.HasSuffix(name, tuMark) || strings.HasSuffix(name, "_A.txt"):
		return nil, fmt.Errorf("%s is one file of a TU dataset: name its folder", name)
	case formats[extension(name)] != nil:
		return readFiles(ctx, hostFiles{}, stem(name), []string{name}, neighbours(name), options)
	case unread[extension(name)] != unreadFormat{}:
		return nil, &ParseError{File: name, Err: unread[extension(name)]}
	default:
		inputs, parse = []string{name}, func() (*Dataset, error) {
			archive, err := zip.OpenReader(name)
			if err != nil && extension(name) == ".zip" {
				return nil, fmt.Errorf("%s is not a whole zip archive: %w", name, err)
			}
			if err != nil {
				return nil, fmt.Errorf("the format of %s is not known: its name ends in none of %s, and it is no zip archive: %w", name, knownExtensions(), err)
			}
			defer archive.Close()
			return inside(archive)
		}
	}
	if sizeOf(inputs) < worthCaching || options.VertexTable+options.GraphTable != "" {
		return parse()
	}
	return cached(inputs, options, parse)
}

func sizeOf(names []string) (size int64) {
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return size
}

// hostFiles opens paths as the user wrote them.
type hostFiles struct{}

func (hostFiles) Open(name string) (fs.File, error) { return os.Open(name) }

// neighbours lists the paths in a file's folder, or none if that cannot be read.
func neighbours(name string) (names []string) {
	dir, _ := filepath.Split(name)
	entries, _ := os.ReadDir(filepath.Dir(name))
	for _, e := range entries {
		names = append(names, dir+e.Name())
	}
	return names
}

// extension is in lower case, and is the one before any .gz.
func extension(name string) string { return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) }

// stem is a file's name without its folder and extensions.
func stem(name string) string {
	name = filepath.Base(name)
	if strings.EqualFold(path.Ext(name), ".gz") {
		name = name[:len(name)-len(".gz")]
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// Read is Open for a folder or an archive that is at hand as a file system.
func Read(ctx context.Context, files fs.FS, options ReadOptions) (*Dataset, error) {
	return read(ctx, files, "graphs", options)
}

// read takes the dataset that is nearest to the top, at most two folders deep. Nothing is unpacked to disk.
func read(ctx context.Context, files fs.FS, title string, options ReadOptions) (*Dataset, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	var all, nearest []string
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		names, _ := fs.Glob(files, pattern) // the pattern is sound
		names = slices.DeleteFunc(names, func(name string) bool {
			return strings.Contains("/"+name, "/.") || strings.Contains(name, "__MACOSX") // a Mac adds those
		})
		marks := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !strings.HasSuffix(name, tuMark) && !strings.HasSuffix("/"+name, "/"+ogbMark)
		})
		if len(marks) > 1 {
			return nil, fmt.Errorf("several datasets, name the folder of one: %s", strings.Join(marks, ", "))
		}
		if len(marks) == 1 {
			d, err := readFixedFormat(files, title, marks[0], options)
			if err != nil {
				return nil, err
			}
			if options.choosesFeatures() && !options.fromModel {
				d.notice("the vertices' columns have no names, so ReadOptions.Features, ReadOptions.Categorical and ReadOptions.Numeric are not used")
			}
			d.groupWithoutColumns(options)
			d.tellUnmetOptions(options)
			return d, nil
		}
		if all = append(all, names...); len(nearest) == 0 {
			nearest = graphFiles(names, options)
		}
	}
	if at := slices.IndexFunc(all, func(name string) bool { return unread[extension(name)] != unreadFormat{} }); at >= 0 && len(nearest) == 0 {
		return nil, &ParseError{File: all[at], Err: unread[extension(all[at])]}
	}
	if len(nearest) == 0 {
		return nil, errors.New("this is not a TU dataset or an OGB one, and no file of graphs ends in one of " + knownExtensions())
	}
	return readFiles(ctx, files, title, nearest, all, options)
}

func readFixedFormat(files fs.FS, title, mark string, options ReadOptions) (d *Dataset, err error) {
	if prefix, isTU := strings.CutSuffix(mark, tuMark); isTU {
		if err := options.checkForFixedFormat("TU"); err != nil {
			return nil, err
		}
		if options.Split != "" {
			return nil, errors.New("a dataset in the TU format has no split")
		}
		return readTU(files, prefix, options)
	}
	if err := options.checkForFixedFormat("OGB"); err != nil {
		return nil, err
	}
	root := path.Dir(path.Dir(mark))
	if d, err = readOGB(files, root, options); err != nil {
		return nil, err
	}
	if d.Name = title; root != "." {
		d.Name = path.Base(root)
	}
	return d, nil
}
