package molecule

import (
	"compress/flate"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/grwnn/grwnn/internal/cache"
)

// cached returns RDKit's answer to a request from the cache, or asks for it and puts it there.
// The cache only saves time, so any fault with it leads to asking.
func cached(request []byte, extra Extra, ask func() ([]byte, error)) (answer []byte, err error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%s %q %s %s", RDKit.Folder, extra, script, request)
	entry := cache.Entry{Folder: "molecules", Name: fmt.Sprintf("%x", digest.Sum(nil)[:16]), Private: true}
	if entry.Read(func(content *io.SectionReader) (err error) {
		answer, err = io.ReadAll(flate.NewReader(content))
		return err
	}) {
		return answer, nil
	}
	if answer, err = ask(); err != nil {
		return nil, err
	}
	_ = entry.Write(func(file io.Writer) error {
		packed, _ := flate.NewWriter(file, flate.BestSpeed) // it fails only for an unknown level
		_, err := packed.Write(answer)
		return errors.Join(err, packed.Close())
	})
	return answer, nil
}
