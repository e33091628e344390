package cache

import (
	"io"
	"os"
	"testing"
)

func written(t *testing.T, e Entry, content string) (path string) {
	t.Helper()
	t.Setenv("GRWNN_CACHE", t.TempDir())
	err := e.Write(func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	path, _ = e.Path()
	return path
}

func TestOnlyAnIntactEntryIsRead(t *testing.T) {
	for _, c := range []struct {
		name, readAs string
		change       func(path string) error
		want         string
	}{
		{"intact", "a", func(string) error { return nil }, "content"},
		{"missing", "a", os.Remove, ""},
		{"empty", "a", func(path string) error { return os.Truncate(path, 0) }, ""},
		{"cut short", "a", func(path string) error { return os.Truncate(path, 8) }, ""},
		{"under another name", "ab", func(path string) error { return os.Rename(path, path+"b") }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if err := c.change(written(t, Entry{Folder: "f", Name: "a"}, "content")); err != nil {
				t.Fatal(err)
			}
			var got []byte
			found := Entry{Folder: "f", Name: c.readAs}.Read(func(content *io.SectionReader) (err error) {
				got, err = io.ReadAll(content)
				return err
			})
			if string(got) != c.want || found != (c.want != "") {
				t.Errorf("got %q (found: %t), want %q", got, found, c.want)
			}
		})
	}
}

func TestOnlyItsOwnerReadsAPrivateEntry(t *testing.T) {
	for private, want := range map[bool]os.FileMode{true: 0o600, false: 0o644} {
		file, err := os.Stat(written(t, Entry{Folder: "f", Name: "a", Private: private}, "content"))
		if err != nil {
			t.Fatal(err)
		}
		if file.Mode() != want {
			t.Errorf("private: %t: got %v, want %v", private, file.Mode(), want)
		}
	}
}
