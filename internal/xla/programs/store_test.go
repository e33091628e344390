package programs

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/grwnn/grwnn/internal/cache"
)

func TestTheLeastRecentlyUsedEntriesMakeRoom(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GRWNN_CACHE", dir)
	program := bytes.Repeat([]byte("x"), 1000)
	const limit = 3 * (1000 + cache.ChecksumSize)
	for age, key := range []string{"new", "middle", "old"} {
		if err := write(key, program, limit); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(filepath.Join(dir, Folder, key), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	read("old")
	for key, content := range map[string][]byte{"fourth": program, "too large": make([]byte, limit)} {
		if err := write(key, content, limit); err != nil {
			t.Fatal(err)
		}
	}
	for key, want := range map[string]bool{"new": true, "middle": false, "old": true, "fourth": true, "too large": false} {
		if kept := read(key) != nil; kept != want {
			t.Errorf("%s is kept: %v", key, kept)
		}
	}
}

// WriteEntry lets the tests with a backend plant an entry whose checksum is right.
var WriteEntry = write
