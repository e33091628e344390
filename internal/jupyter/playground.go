package jupyter

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/playground"
)

// buildPlayground writes playground.html into a folder of the cache, and returns that folder.
// JupyterLab serves it under /static, where nb.Playground looks for it. Each copy of the source has a
// folder of its own, since two may be served at once.
func buildPlayground(ctx context.Context, source string) (string, error) {
	page, err := playground.Build(ctx, source)
	if err != nil {
		return "", err
	}
	dir, err := cache.Path("playground", fmt.Sprintf("%.6x", sha256.Sum256([]byte(source))))
	if err != nil {
		return "", err
	}
	return dir, errors.Join(os.MkdirAll(dir, 0o755), cache.WriteFile(filepath.Join(dir, "playground.html"), page))
}
