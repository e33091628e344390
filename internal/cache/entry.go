package cache

import (
	"encoding/binary"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Entry is a file of the cache that only saves time, such as a parsed dataset, a checkpoint or a
// compiled program. It ends in a checksum of its name and its content, so an entry that is damaged,
// or was written under another name, counts as missing.
type Entry struct {
	Folder, Name string
	Private      bool // only its owner may read it, or list its folder
}

// ChecksumSize is the number of bytes by which an entry's file is longer than its content.
const ChecksumSize = crc32.Size

// Path returns the place of the entry's file.
func (e Entry) Path() (string, error) { return Path(e.Folder, e.Name) }

func (e Entry) newChecksum() hash.Hash32 {
	checksum := crc32.NewIEEE()
	checksum.Write([]byte(e.Name))
	return checksum
}

// Write replaces the entry in one step by what fill writes.
func (e Entry) Write(fill func(io.Writer) error) error {
	path, err := e.Path()
	if err != nil {
		return err
	}
	folder, folderMode, write := filepath.Dir(path), fs.FileMode(0o755), Write
	if e.Private {
		folderMode, write = 0o700, writePrivate
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(folder), 0o755), os.MkdirAll(folder, folderMode)); err != nil {
		return err
	}
	return write(path, func(file io.Writer) error {
		checksum := e.newChecksum()
		if err := fill(io.MultiWriter(file, checksum)); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, checksum.Sum32())
	})
}

// Read gives the entry's content to use, and reports whether use accepted it. If the entry is
// missing or damaged, use is not called.
func (e Entry) Read(use func(content *io.SectionReader) error) bool {
	path, err := e.Path()
	if err != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const intact = 0x2144DF1C // the CRC-32 of any bytes that end in their own
	checksum := e.newChecksum()
	size, err := io.Copy(checksum, file)
	if err != nil || size < ChecksumSize || checksum.Sum32() != intact {
		return false
	}
	return use(io.NewSectionReader(file, 0, size-ChecksumSize)) == nil
}

// Remove deletes the entry, if it is there.
func (e Entry) Remove() {
	if path, err := e.Path(); err == nil {
		_ = os.Remove(path)
	}
}
