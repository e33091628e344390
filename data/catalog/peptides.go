package catalog

import (
	"context"
	"crypto/md5"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/internal/molecule"
	"github.com/grwnn/grwnn/internal/cache"
)

// Peptides is the name of Peptides-func, of the Long Range Graph Benchmark (Dwivedi et al., 2022). It has 15,535
// molecules with ten targets, and is judged by the mean average precision. Its licence is CC BY-NC 4.0.
const Peptides = "Peptides-func"

// peptidesTable has the columns name, smiles, split, and c0 to c9.
const peptidesTable = "molecules/peptides-func.csv.gz"

// publishedFile is one of the benchmark's files, with the checksum that its own loader has.
type publishedFile struct{ host, name, md5 string }

// peptidesFiles are the molecules and the split.
var peptidesFiles = [2]publishedFile{
	{"https://www.dropbox.com/s/ol2v01usvaxbsr8/?dl=1", "peptide_multi_class_dataset.csv.gz", "701eb743e899f4d793f0e13c8fa5a1b4"},
	{"https://www.dropbox.com/s/j4zcnx2eipuo0xz/?dl=1", "splits_random_stratified_peptide.pickle", "5a0114bdadc80b94fc7ae974f13ef061"},
}

//go:embed peptides.py
var joinPeptides string

func openPeptides(ctx context.Context, options data.ReadOptions) (*data.Dataset, error) {
	table, found := inDataFolder([]string{peptidesTable})
	if !found {
		var err error
		if table, err = cachedPeptides(ctx); err != nil {
			return nil, fmt.Errorf("%w\nGRWNN_DATA may instead hold %s", err, peptidesTable)
		}
	}
	if options.Target == "" && !options.NoTarget {
		options.Target = "c0,c1,c2,c3,c4,c5,c6,c7,c8,c9"
	}
	d, err := data.Open(ctx, table, options)
	if err == nil && d.Folds != nil && options.Split == "" {
		d.Folds.Origin = OwnSplit
	}
	return d, err
}

// cachedPeptides makes the table from the publisher's two files, unless the cache has it.
func cachedPeptides(ctx context.Context) (table string, err error) {
	if table, err = cache.Path("data", peptidesTable); err != nil {
		return "", err
	}
	if _, err := os.Stat(table); err == nil {
		return table, nil
	}
	var paths []string
	for _, file := range peptidesFiles {
		path, err := file.fetch(ctx)
		if err != nil {
			return "", err
		}
		paths = append(paths, path)
	}
	if _, err := molecule.RDKit.Ensure(ctx, progress); err != nil { // it brings the numpy that the split needs
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(table), 0o755); err != nil {
		return "", err
	}
	return table, cache.Run(ctx, nil, cache.Python(), "-I", "-c", joinPeptides, paths[0], paths[1], table)
}

// fetch returns the file's path once its checksum is right. That must be so before a pickle is loaded, which can run code.
func (f publishedFile) fetch(ctx context.Context) (string, error) {
	name := "molecules/" + f.name
	err := fetch(ctx, []string{name}, []string{f.host}, func(path string) error {
		content, err := os.ReadFile(path)
		if err == nil && fmt.Sprintf("%x", md5.Sum(content)) != f.md5 {
			err = fmt.Errorf("%s is not the published file: its MD5 is not %s", f.name, f.md5)
		}
		return err
	})
	if local, found := inDataFolder([]string{name}); found || err != nil {
		return local, err
	}
	return cache.Path("data", name)
}
