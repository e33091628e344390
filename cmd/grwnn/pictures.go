package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/plots"
)

// picture is a drawing with the name that its file is called after.
type picture struct {
	name string
	plots.Drawing
}

// pictureFolder is where explain draws.
type pictureFolder struct{ dir, format string }

func (f pictureFolder) check(cmd *cobra.Command) error {
	switch {
	case !slices.Contains([]string{"png", "svg", "pdf"}, f.format):
		return fmt.Errorf("the format is %q, but must be png, svg or pdf", f.format)
	case f.dir != "":
		return checkOutputFolder(f.dir)
	case cmd.Flags().Changed("format") || cmd.Flags().Changed("out"):
		return errors.New("pictures need a folder: name one with --out")
	}
	return nil
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_+-]+`)

// paths gives each picture a file of its own in the folder, whatever the graphs are called.
func (f pictureFolder) paths(pictures []picture) (paths []string) {
	taken := fileNames{}
	for _, p := range pictures {
		stem := cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(fmt.Sprintf("%.56s", p.name), "_"), "_-"), "graph")
		paths = append(paths, filepath.Join(f.dir, taken.add(stem, ".")+"."+f.format))
	}
	return paths
}

// fileNames holds those that are taken, in lower case, since a disk may ignore the case.
type fileNames map[string]bool

// add takes the stem or, if that is not free, the stem with a separator and a number.
func (taken fileNames) add(stem, separator string) string {
	name := stem
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s%s%d", stem, separator, n)
	}
	taken[strings.ToLower(name)] = true
	return name
}

func (f pictureFolder) write(cmd *cobra.Command, pictures []picture) error {
	paths, show := f.paths(pictures), progress(cmd)
	manifest := cache.Manifest(filepath.Join(f.dir, ".grwnn-pictures"))
	if foreign := manifest.Foreign(paths); len(foreign) > 0 {
		return fmt.Errorf("%s is not a picture that explain drew, and would be lost; name another folder", foreign[0])
	}
	for i, p := range pictures {
		width := min(1400, max(460, 110*math.Sqrt(float64(p.Graph.Order())))) // so that the names stay legible
		content, err := plots.Figure{Panels: []plots.Panel{p.Drawing}, Width: width, Height: 0.7 * width}.Encode(f.format)
		if err != nil {
			return err
		}
		if err := cmp.Or(manifest.WriteFile(paths[i], content), cmd.Context().Err()); err != nil {
			return err
		}
		show(fmt.Sprintf("%d of %d pictures are in %s", i+1, len(pictures), f.dir), float64(i+1)/float64(len(pictures)))
	}
	return nil
}
