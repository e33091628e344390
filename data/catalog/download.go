package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/grwnn/grwnn/internal/cache"
)

var (
	graphHosts = []string{
		"https://www.chrsmrrs.com/graphkerneldatasets/",
		"https://ls11-www.cs.tu-dortmund.de/people/morris/graphkerneldatasets/",
	}
	ogbHosts = map[string]string{
		"hiv":   "https://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download/",
		"code2": "https://snap.stanford.edu/ogb/data/graphproppred/",
	}
	foldHosts = []string{
		"https://raw.githubusercontent.com/giannisnik/grwnn/2f75053e916bdbf2fa6c8155feef27c84162cdd0/data_splits/",
	}

	// A host has answerTimeout to accept the connection, and may then be silent for stallTimeout at a time.
	answerTimeout, stallTimeout = 5 * time.Second, 30 * time.Second

	progress io.Writer = os.Stderr
)

// inDataFolder returns the first of names that $GRWNN_DATA holds.
func inDataFolder(names []string) (string, bool) {
	if root := os.Getenv("GRWNN_DATA"); root != "" {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(root, name)); err == nil {
				return filepath.Join(root, name), true
			}
		}
	}
	return "", false
}

// fetch calls read on one of names in the data folder, or on the first name in the cache or from a
// host. A download enters the cache only after read has accepted it.
func fetch(ctx context.Context, names, hosts []string, read func(path string) error) error {
	if local, found := inDataFolder(names); found {
		return read(local)
	}
	cached, err := cache.Path("data", names[0])
	if err != nil {
		return err
	}
	if _, err := os.Stat(cached); err == nil {
		if err := read(cached); err != nil {
			return fmt.Errorf("%w; delete the file to download it again", err)
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(cached), 0o755); err != nil {
		return err
	}
	var failures []error
	for _, host := range hosts {
		folder, err := url.Parse(host)
		if err == nil {
			err = download(ctx, folder.JoinPath(path.Base(names[0])).String(), cached, read)
		}
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, err)
	}
	return fmt.Errorf("%w: set GRWNN_DATA to a folder that holds %s, or mend the download:\n%w", ErrUnavailable, names[0], errors.Join(failures...))
}

func download(ctx context.Context, address, target string, read func(path string) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(answerTimeout, func() { cancel(errors.New("timed out")) })
	defer silence.Stop()
	announce := sync.OnceFunc(func() { fmt.Fprintln(progress, "Downloading", address) })
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		ConnectDone: func(_, _ string, err error) {
			if err == nil {
				silence.Reset(stallTimeout)
			}
		},
		GotConn: func(httptrace.GotConnInfo) { // which may be one that was open already
			silence.Reset(stallTimeout)
			announce()
		},
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, response.Status)
	}

	part, err := os.CreateTemp(filepath.Dir(target), "*.part")
	if err != nil {
		return err
	}
	defer os.Remove(part.Name())
	silence.Reset(stallTimeout)
	_, err = io.Copy(io.MultiWriter(part, &meter{total: response.ContentLength, shown: time.Now(), silence: silence}), response.Body)
	if err = errors.Join(err, part.Chmod(0o644), part.Sync(), part.Close()); err == nil {
		err = read(part.Name())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return os.Rename(part.Name(), target)
}

// meter shows a download's progress, and puts off its time-out while bytes arrive.
type meter struct {
	done, total int64
	shown       time.Time
	silence     *time.Timer
}

func (m *meter) Write(p []byte) (int, error) {
	m.silence.Reset(stallTimeout)
	m.done += int64(len(p))
	if time.Since(m.shown) > 2*time.Second || m.done == m.total {
		m.shown = time.Now()
		if m.total > 0 {
			fmt.Fprintf(progress, "  %d%% of %.1f MB\n", 100*m.done/m.total, float64(m.total)/1e6)
		} else {
			fmt.Fprintf(progress, "  %.1f MB\n", float64(m.done)/1e6)
		}
	}
	return len(p), nil
}
