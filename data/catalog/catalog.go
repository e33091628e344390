// Package catalog finds the paper's datasets and their published folds by name. It also has [Peptides], and the tasks of [Reach].
//
// It looks in the folder that $GRWNN_DATA names, which holds tu/NAME.zip or tu/NAME/,
// splits/NAME_splits.json, ogb/hiv.zip or ogb/ogbg_molhiv/, and molecules/peptides-func.csv.gz; then in the cache; and then
// downloads from the publishers, with progress on standard error. MUTAG's graphs are built in.
package catalog

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data"
)

// Entry describes one of the catalogue's datasets.
type Entry struct {
	Name string
	// Lambda is the published decay, from the paper's Table 4. It has none for OGB, so that of
	// ogbg-molhiv is this project's choice on the validation graphs, and ogbg-code2 has none.
	Lambda float64
	// MaxDegree is the largest degree in any graph.
	MaxDegree int
	// Featureless marks the social networks, whose vertices have no labels or attributes.
	Featureless bool
	// Digest and FoldsDigest identify the versions that the shipped records were measured on.
	Digest, FoldsDigest string

	file string // the publishers' name for it
}

// Published is the Origin of the folds of Errica et al. (2020) and of the paper's authors.
const Published = "published"

// ErrUnavailable marks a dataset that is neither on this machine nor to be downloaded.
var ErrUnavailable = errors.New("not to be had")

var entries = []Entry{
	{"MUTAG", 1.0 / 5, 4, false, "d5ea04e4411ead0a3576d6949a8a4898", "b50a124b64c144cffb0dfdc1fecfb9ac", "MUTAG"},
	{"DD", 1.0 / 20, 19, false, "d80777dbae51d3577d6c0184c4b786a0", "23a0e86159620956059534e990b15b3e", "DD"},
	{"NCI1", 1.0 / 20, 4, false, "e812bc08682e54a718282a539ef6e451", "500e52fb3beb2b36211b2bb8c7d828ae", "NCI1"},
	{"PROTEINS", 1.0 / 30, 25, false, "31b19bf1e61d8eb7f6fac6f152e0d46f", "1f7a4988b145fb3b1c640e21f39e51c3", "PROTEINS_full"},
	{"ENZYMES", 1.0 / 20, 9, false, "457f09be8dbfb248b96bfeafc780394f", "d1a4b81c4c2f875a977fe079dc36b964", "ENZYMES"},
	{"IMDB-BINARY", 1.0 / 200, 135, true, "80c80d014d6bf2005268210014366987", "404f7324c15f4a0f42539c9d7e56878a", "IMDB-BINARY"},
	{"IMDB-MULTI", 1.0 / 300, 88, true, "db6fc0ce29ddcff1ffa73b7a56f02b51", "9a5ca3fe17e941209ceb780360c4aa41", "IMDB-MULTI"},
	{"REDDIT-BINARY", 1.0 / 500, 3062, true, "b080771b45c711d14b92105d65fb85ce", "e44b76b60ded17189f36b6b37b0ad744", "REDDIT-BINARY"},
	{"REDDIT-MULTI-5K", 1.0 / 400, 2011, true, "2c2ec2a9e8a4b924775e2fe9ab965692", "ca389ca2efb8daf59d1b720aebe09017", "REDDIT-MULTI-5K"},
	{"COLLAB", 1.0 / 2000, 491, true, "5282a16aac403ca1153a7590ee554aaa", "47d04d1ff0b1044e447f021bcdc3749c", "COLLAB"},
	{"ogbg-molhiv", 1.0 / 10, 10, false, "ca74dfeff81f4b0162f0b4ab66b593cf", "97c7239a552fc8071a97c067b86bdce4", "hiv"},
	{"ogbg-code2", 0, 0, false, "", "", "code2"}, // its archive has not been at hand, so it has no digests
	{Peptides, 0, 5, false, "c0f4037f5cc68292d104505aefff8751", "45a65c16e383c0c95bab45b65169dcbe", Peptides},
}

const code2Graphs = 452_741

// Entries lists the ten TU datasets in the order of the paper's tables.
func Entries() []Entry { return slices.DeleteFunc(slices.Clone(entries), Entry.HasOwnSplit) }

// HasOwnSplit is false for the TU datasets, which have ten folds.
func (e Entry) HasOwnSplit() bool { return e.isOGB() || e.Lambda == 0 }

func (e Entry) isOGB() bool { return strings.HasPrefix(e.Name, "ogbg-") }

// places returns where the graphs may lie in the data folder, and the hosts of the first.
func (e Entry) places() (names, hosts []string) {
	if !e.isOGB() {
		return []string{"tu/" + e.file + ".zip", "tu/" + e.file}, graphHosts
	}
	return []string{"ogb/" + e.file + ".zip", "ogb/" + e.file, "ogb/" + strings.ReplaceAll(e.Name, "-", "_")}, []string{ogbHosts[e.file]}
}

// Lookup finds a dataset by name, in any letter case.
func Lookup(name string) (Entry, bool) {
	for _, e := range entries {
		if strings.EqualFold(strings.ReplaceAll(name, "_", "-"), e.Name) || strings.EqualFold(name, e.file) {
			return e, true
		}
	}
	if _, _, is := reachNamed(name); is {
		return Entry{Name: strings.ToLower(name)}, true
	}
	return Entry{}, false
}

//go:embed MUTAG/*.txt
var builtIn embed.FS

// MUTAG returns the built-in dataset of 188 molecules. Its vertex labels 0 to 6 are C, N, O, F, I,
// Cl and Br. The data is by Debnath et al. (1991) and Kriege and Mutzel (2012).
func MUTAG() *data.Dataset {
	d, err := data.Read(context.Background(), builtIn, data.ReadOptions{})
	if err != nil {
		panic(err) // the files are part of the program
	}
	entries[0].claim(d)
	return d
}

// claim marks a dataset as the entry's. The paper's protocol leaves out the edges' labels, so that needs no remark.
func (e Entry) claim(d *data.Dataset) {
	d.Name, d.Lambda = e.Name, e.Lambda
	d.Remarks = slices.DeleteFunc(d.Remarks, func(text string) bool { return strings.Contains(text, "_edge_labels.txt is not read") })
}

// Open returns the dataset that source names: an entry of the catalogue, or else a path.
// A file with the name and the very graphs of an entry gets that entry's λ. One with the name and other
// graphs gets "-own" after it, so that no published figure is taken for its.
func Open(ctx context.Context, source string, options data.ReadOptions) (*data.Dataset, error) {
	e, listed := Lookup(source)
	if _, err := os.Stat(source); !listed || err == nil && e.isOGB() && !strings.EqualFold(source, e.Name) {
		return openPath(ctx, source, options)
	}
	d, err := e.open(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	e.claim(d)
	if reflect.ValueOf(options).IsZero() && e.Digest != "" && d.Digest() != e.Digest {
		d.Notices = append(d.Notices, e.Name+": this is another version than the one that the shipped records were measured on")
	}
	return d, nil
}

func (e Entry) open(ctx context.Context, options data.ReadOptions) (d *data.Dataset, err error) {
	if shape, distance, is := reachNamed(e.Name); is {
		if options.NoTarget = false; !reflect.ValueOf(options).IsZero() {
			return nil, errors.New("it is made and not read, so it takes no options of reading")
		}
		return Reach(shape, distance)
	}
	if e.Name == Peptides {
		return openPeptides(ctx, options)
	}
	names, hosts := e.places()
	if _, atHand := inDataFolder(names); e.Name == "MUTAG" && !atHand {
		return data.Read(ctx, builtIn, options)
	}
	err = fetch(ctx, names, hosts, func(path string) (err error) {
		d, err = data.Open(ctx, path, options)
		return err
	})
	return d, err
}

func openPath(ctx context.Context, path string, options data.ReadOptions) (*data.Dataset, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		names := xslices.Map(entries, func(e Entry) string { return e.Name })
		return nil, fmt.Errorf("%q is neither a file, a folder nor one of %s, or a task such as reach-tree-16", path, strings.Join(names, ", "))
	}
	d, err := data.Open(ctx, path, options)
	if err != nil {
		return nil, err
	}
	e, listed := Lookup(d.Name)
	switch {
	case listed && (e.Digest == "" && len(d.Graphs) == code2Graphs || d.Digest() == e.Digest):
		e.claim(d)
	case listed && strings.EqualFold(d.Name, e.Name) && !options.NoTarget:
		d.Name += "-own"
		d.Notices = append(d.Notices, fmt.Sprintf("as it is read, %s differs from the catalogue's %s, so it is called %s and has no published folds or figures", path, e.Name, d.Name))
	}
	return d, nil
}

// Folds returns a dataset's own split, or the published folds of one that Open found in the catalogue.
// For any other, or where they are not to be had, it returns the seeded folds of [data.StratifiedFolds].
// Their Origin tells which, and a failed download is also reported on
// standard error.
func Folds(ctx context.Context, d *data.Dataset) (*data.Folds, error) {
	if d.Folds != nil {
		return d.Folds, nil
	}
	e, listed := Lookup(d.Name)
	if !listed || e.HasOwnSplit() || d.Lambda != e.Lambda || len(d.Groups) > 0 {
		return data.StratifiedFolds(d, 0, 0)
	}
	folds, cause := e.folds(ctx, len(d.Graphs))
	if !errors.Is(cause, ErrUnavailable) {
		return folds, cause
	}
	fmt.Fprintf(progress, "Notice: stratified folds stand in for the published folds of %s, which are %v\n", e.Name, cause)
	folds, err := data.StratifiedFolds(d, 0, 0)
	if err != nil {
		return nil, err
	}
	folds.Origin += " (the published ones could not be downloaded)"
	return folds, nil
}

func (e Entry) folds(ctx context.Context, graphs int) (folds *data.Folds, err error) {
	err = fetch(ctx, []string{"splits/" + e.file + "_splits.json"}, foldHosts, func(path string) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		folds, err = data.ReadFolds(f, path, graphs)
		return err
	})
	if err != nil {
		return nil, err
	}
	if folds.Origin = Published; folds.Digest() != e.FoldsDigest {
		folds.Origin = "from " + e.file + "_splits.json, which differs from the published file"
	}
	return folds, nil
}
