// Package playground builds the page on which a reader edits graphs and watches their kernel follow.
//
// The folder page holds what the browser runs, which only draws. Every number comes from package engine,
// which the command in the folder wasm offers to it.
package playground

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

// Theme is the part of the playground's style sheet that the other pages of the exported site share.
//
//go:embed page/theme.css
var Theme string

// Build returns the playground as one HTML file, from the module whose source is in the given folder.
// All is inside that file, because a page that is opened from disk may fetch nothing, not even a module.
func Build(ctx context.Context, source string) ([]byte, error) {
	dir := filepath.Join(source, "internal", "playground")
	program, err := compile(ctx, filepath.Join(dir, "wasm"))
	if err != nil {
		return nil, fmt.Errorf("compiling the playground: %w", err)
	}
	runtime, err := goRuntime(ctx, dir)
	if err != nil {
		return nil, err
	}
	files := os.DirFS(filepath.Join(dir, "page"))
	modules, err := importMap(files)
	if err != nil {
		return nil, err
	}
	page, err := withStyles(files)
	if err != nil {
		return nil, err
	}
	scripts := fmt.Sprintf(`<script type="importmap">%s</script>
<script>%s</script>
<script type="application/gzip" id="program">%s</script>`, modules, runtime, base64.StdEncoding.EncodeToString(program))
	return []byte(strings.Replace(page, "<!-- program -->", scripts, 1)), nil
}

var styleLink = regexp.MustCompile(`<link rel="stylesheet" href="(.+?)">`)

// withStyles returns index.html with each style sheet in the place of the link to it.
func withStyles(files fs.FS) (string, error) {
	index, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return "", err
	}
	page := string(index)
	for _, link := range styleLink.FindAllStringSubmatch(page, -1) {
		sheet, err := fs.ReadFile(files, link[1])
		if err != nil {
			return "", err
		}
		page = strings.Replace(page, link[0], fmt.Sprintf("<style>\n%s</style>", sheet), 1)
	}
	return page, nil
}

// compile returns the command in dir as WebAssembly, compressed.
func compile(ctx context.Context, dir string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "grwnn-playground")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	name := filepath.Join(scratch, "engine.wasm")
	target := []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"}
	if err := cache.Run(ctx, target, "go", "-C", dir, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", name); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err = w.Write(program)
	err = errors.Join(err, w.Close())
	return compressed.Bytes(), err
}

// goRuntime returns the script that starts a Go program in a browser. It must come from the toolchain
// that compiled the program, which go.mod may choose.
func goRuntime(ctx context.Context, dir string) ([]byte, error) {
	root, err := exec.CommandContext(ctx, "go", "-C", dir, "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	return os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
}

// importMap holds each script as a data address, under the name "playground/" and its file name.
func importMap(files fs.FS) ([]byte, error) {
	names, _ := fs.Glob(files, "*.js") // only a bad pattern is an error
	imports := map[string]string{}
	for _, name := range names {
		script, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		script = fmt.Appendf(script, "\n//# sourceURL=playground/%s", name) // its name in a stack trace
		imports["playground/"+name] = "data:text/javascript;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(script)
	}
	return json.Marshal(map[string]any{"imports": imports})
}
