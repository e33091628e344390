package cache

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Manifest names a file in a folder of the user's. It lists the checksum of all that a command has
// written there, so that the command can replace its own files, and no others.
type Manifest string

func checksum(content []byte) []byte { return fmt.Appendf(nil, "%x", sha256.Sum256(content)) }

// Foreign returns those of the files that exist, and that someone else wrote or has edited.
func (m Manifest) Foreign(names []string) (foreign []string) {
	listed, _ := os.ReadFile(string(m)) // with no manifest, nothing is listed
	for _, name := range names {
		content, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil || !bytes.Contains(listed, checksum(content)) {
			foreign = append(foreign, name)
		}
	}
	return foreign
}

// WriteFile lists the content and then writes it, so that a command that is interrupted can be repeated.
func (m Manifest) WriteFile(name string, content []byte) error {
	list, err := os.OpenFile(string(m), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(list, "%s\n", checksum(content))
	if err := errors.Join(err, list.Close()); err != nil {
		return err
	}
	return WriteFile(name, content)
}
