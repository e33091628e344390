//go:build notebooks

package jupyter

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/cache"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

func TestEveryCellBuildsWithTheMachinesOwnGo(t *testing.T) {
	if root := os.Getenv("GOROOT"); root != "" { // set by a go command that has switched to another toolchain
		t.Setenv("PATH", strings.ReplaceAll(os.Getenv("PATH"), filepath.Join(root, "bin")+string(os.PathListSeparator), ""))
	}
	t.Setenv("GOROOT", "")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Log("the machine has", Must(goVersion(t.Context()))(t))
	j := Must(Setup(t.Context(), false, os.Stderr))(t)
	Must(j.Execute(t.Context(), Must(Read(filepath.Join(j.Notebooks, StartNotebook)))(t)))(t)
}

func TestAfterWarmingTheStartPageCompilesNothingEvenOnAPlainGoNB(t *testing.T) {
	Must(Setup(t.Context(), false, os.Stderr))(t)
	EmptyCache(t)
	dir := filepath.Join(os.Getenv("GRWNN_CACHE"), programs.Folder)
	Must(0, os.Remove(dir))(t) // only the link to the shared programs
	j := Must(Setup(t.Context(), false, io.Discard))(t)
	start := Must(Read(filepath.Join(j.Notebooks, StartNotebook)))(t)

	var progress strings.Builder
	for range 2 {
		Must(0, j.warm(t.Context(), StartNotebook, start, "some processor", &progress))(t)
	}
	warmed := len(Must(os.ReadDir(dir))(t))
	if warmed < 2 || strings.Count(progress.String(), StartNotebook) != 1 {
		t.Errorf("warming twice left %d files, and said %q", warmed, &progress)
	}

	plain := t.TempDir()
	Must(0, cache.Run(t.Context(), nil, "go", "-C", j.source, "build", "-o", plain, gonbModule))(t)
	Must(0, describeKernel(plain, map[string]string{}, filepath.Join(plain, "gonb"), "--kernel", "{connection_file}", "--raw_error"))(t)
	j.env = append(j.env, "JUPYTER_PATH="+plain)
	start.Cells = slices.Insert(start.Cells, 0, codeCell("connect", connect))
	executed := Must(j.Execute(t.Context(), start))(t)
	if !strings.Contains(fmt.Sprint(executed.Cells), "Trained on xla:") {
		t.Error("the start page did not train")
	}
	if now := len(Must(os.ReadDir(dir))(t)); now != warmed {
		t.Errorf("the start page compiled %d more programs", now-warmed)
	}
}

func TestAKernelThatIsRegisteredWorksInTheUsersOwnJupyter(t *testing.T) {
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	j := Must(Setup(t.Context(), false, os.Stderr))(t)
	Must(j.Register(t.Context()))(t)
	file := Must(j.Register(t.Context()))(t) // it replaces its own

	hers := &Jupyter{env: []string{"HOME=" + os.Getenv("HOME"), "JUPYTER_DATA_DIR=" + os.Getenv("JUPYTER_DATA_DIR")}}
	ask(t, hers, []request{
		{Kind: "execute", Code: "var bad = course.Graph(3, [][2]int{{1, 3}})", status: "error"},
		{Kind: "execute", Code: `fmt.Println(len(catalog.MUTAG().Graphs), "molecules")`, status: "ok", want: "188 molecules"},
	})

	const another = `{"argv": ["gonb"]}`
	Must(0, os.WriteFile(file, []byte(another), 0o644))(t)
	if _, err := j.Register(t.Context()); err == nil || string(Must(os.ReadFile(file))(t)) != another {
		t.Errorf("her own GoNB was replaced, with the error %v", err)
	}
}
