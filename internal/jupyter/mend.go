package jupyter

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

const gonbModule = "github.com/janpfeifer/gonb"

// ownFiles go into GoNB's package goexec, where inspect.go replaces the file of that name.
//
//go:embed _goexec/*.go
var ownFiles embed.FS

// edits tie those files in. Each replaces a text in a file below GoNB's folder internal.
var edits = []struct{ file, old, new string }{
	// The relay can undo a cell, and hand a new GoNB the declarations of the last.
	{"dispatcher/dispatcher.go", "code := content[\"code\"].(string)\n\tsilent", "code := goExec.Begin(content)\n\tsilent"},
	{"goexec/execcode.go", "// ProgramExecutor `goimports`", "if declareOnly { s.Definitions = updatedDecls; return nil } //"},

	// A cell knows the project's packages, needs no %%, and computes each variable once and in the order of the cells.
	{"goexec/parser.go", "s.Definitions.Copy()", "s.Definitions.withKnownPackages()"},
	{"goexec/parser.go", "updatedDecls.MergeFrom(newDecls)", "updatedDecls.MergeFrom(newDecls); completeMain(mainDecl, updatedDecls)"},
	{"goexec/composer.go", "var needsClosingMain bool", "main := firstStatement(lines, skipLines); needsClosingMain := main >= 0"},
	{"goexec/composer.go", "w.Write(line)", `if ii == main { w.Write("func main() { flag.Parse(); ") }; w.Write(line)`},
	{"goexec/composer.go", "SortedKeys(d.Variables)", "inOrderOfCells(d.Variables)"},
	{"goexec/composer.go", "SortedKeys(d.Functions)", "inOrderOfCells(d.Functions)"},
	{"goexec/execcode.go", "newDecls.MergeFrom(decls)", "clear(newDecls.Variables); newDecls.MergeFrom(decls)"},

	// Standard error names a cell and its line, and not main.go.
	{"goexec/execcode.go", "io.Writer = stderrWithAnnotator", "io.Writer = &wholePlaces{to: stderrWithAnnotator}"},
	{"goexec/execcode.go", "bytes.Join([][]byte{cellText, match}, nil)", "bytes.TrimSpace(cellText)"},

	// A line of only "% " or "! " is no crash.
	{"specialcmd/specialcmd.go", `for cmdStr[0] == ' ' || cmdStr[0] == '\t'`, `for strings.IndexAny(cmdStr, " \t") == 0`},

	// gopls is reached as soon as it listens, and does not check the whole project after each request.
	{"goexec/goplsclient/exec.go", "time.After(ConnectTimeout):", "time.After(20 * time.Millisecond):"},
	{"goexec/goplsclient/exec.go", "time.After(ConnectTimeout)\n", "time.After(20 * time.Millisecond)\n"},
	{"goexec/goplsclient/conn.go", "ProcessID: 0,", `InitializationOptions: map[string]any{"expandWorkspaceToModule": false, "diagnosticsTrigger": "Save"},`},
}

// mendsDigest changes with the files and the edits, so that GoNB is then built anew.
func mendsDigest() string {
	digest := sha256.New()
	fmt.Fprint(digest, edits)
	for name, text := range ownTexts {
		fmt.Fprintln(digest, name, string(text))
	}
	return fmt.Sprintf("%.4x", digest.Sum(nil))
}

func ownTexts(yield func(name string, text []byte) bool) {
	names, _ := fs.Glob(ownFiles, "_goexec/*") // what is embedded can be read
	for _, name := range names {
		text, _ := ownFiles.ReadFile(name)
		if !yield(filepath.Base(name), text) {
			return
		}
	}
}

// installKernel builds a mended copy of the GoNB that go.mod names.
func installKernel(ctx context.Context, dir string) error {
	source, err := Source(ctx)
	if err != nil {
		return err
	}
	// A cell's workspace needs more of the modules than a build does, and must find them offline.
	if err := cache.Run(ctx, nil, "go", "-C", source, "mod", "download"); err != nil {
		return err
	}
	original, err := exec.CommandContext(ctx, "go", "-C", source, "list", "-m", "-f", "{{.Dir}}", gonbModule).Output()
	if err != nil {
		return err
	}
	work := filepath.Join(dir, "work")
	defer os.RemoveAll(work)
	if err := os.CopyFS(filepath.Join(work, "gonb"), os.DirFS(strings.TrimSpace(string(original)))); err != nil {
		return err
	}
	if err := mend(filepath.Join(work, "gonb", "internal")); err != nil {
		return err
	}
	for _, command := range [][]string{
		{"work", "init", source},
		{"work", "edit", "-replace", gonbModule + "=./gonb"},
		{"build", "-o", filepath.Join(dir, "bin", "gonb"), gonbModule},
	} {
		inWork := []string{"GOWORK=" + filepath.Join(work, "go.work")}
		if err := cache.Run(ctx, inWork, "go", append([]string{"-C", work}, command...)...); err != nil {
			return err
		}
	}
	return nil
}

func mend(internal string) error {
	for name, text := range ownTexts {
		if err := os.WriteFile(filepath.Join(internal, "goexec", name), text, 0o644); err != nil {
			return err
		}
	}
	for _, edit := range edits {
		name := filepath.Join(internal, edit.file)
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if n := strings.Count(string(text), edit.old); n != 1 {
			return fmt.Errorf("the edits in internal/jupyter/mend.go do not fit this GoNB: its %s has %q %d times, and not once", edit.file, edit.old, n)
		}
		if err := os.WriteFile(name, []byte(strings.ReplaceAll(string(text), edit.old, edit.new)), 0o644); err != nil {
			return err
		}
	}
	return nil
}
