package jupyter

import (
	"context"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/playground"
)

// buildPlayground writes playground.html into a folder of the cache, and returns that folder.
// JupyterLab serves it under /static, where nb.Playground looks for it.
func buildPlayground(ctx context.Context, source string) (string, error) {
	page, err := playground.Build(ctx, source)
	if err != nil {
		return "", err
	}
	dir, err := folderFor(source)
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "static")
	return dir, writeBelow(dir, "playground.html", page)
}
