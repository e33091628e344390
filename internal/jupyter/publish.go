package jupyter

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// ledgerName is a file in the site's folder. It has a line for each file that an export has written
// there, with the SHA-256 of its content, so that a later export knows what it may replace.
const ledgerName = ".grwnn-export"

// pageWithoutLedger is how the pages of the first release begin, which kept no ledger.
var pageWithoutLedger = regexp.MustCompile(`^<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">\n` +
	`<title>.*</title>\n<style>\nbody \{ max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1\.55 system-ui`)

func ledgerLine(name string, content []byte) []byte {
	return fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(content), name)
}

// publish copies the site into dir, unless that would replace a file that someone else wrote or edited.
func publish(site fs.FS, dir string) error {
	files, err := readAll(site)
	if err != nil {
		return err
	}
	ledger, err := os.ReadFile(filepath.Join(dir, ledgerName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var foreign []string
	for _, file := range files {
		if line := ledgerLine(file.name, file.content); !bytes.Contains(ledger, line) {
			ledger = append(ledger, line...)
		}
		path := filepath.Join(dir, filepath.FromSlash(file.name))
		old, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if !bytes.Contains(ledger, ledgerLine(file.name, old)) && !pageWithoutLedger.Match(old) {
			foreign = append(foreign, path)
		}
	}
	if len(foreign) > 0 {
		return fmt.Errorf("nothing was exported, because it would replace what an export did not write, or what was edited since: %s. "+
			"Move that away, or export to another folder", strings.Join(foreign, ", "))
	}

	// The ledger goes first and keeps its old lines, so that an interrupted export can be repeated.
	if err := writeBelow(dir, ledgerName, ledger); err != nil {
		return err
	}
	for _, file := range files {
		if err := writeBelow(dir, file.name, file.content); err != nil {
			return err
		}
	}
	return nil
}

type siteFile struct {
	name    string
	content []byte
}

func readAll(site fs.FS) (files []siteFile, err error) {
	err = fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(site, name)
		files = append(files, siteFile{name, content})
		return err
	})
	return files, err
}
