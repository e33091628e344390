//go:build install

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const module = "github.com/grwnn/grwnn"

// publish commits the working tree to a new repository as v0.0.1, and makes Go fetch the module from
// there into a new module cache. The other modules come from the usual cache.
func publish(t *testing.T) (repository string) {
	repository, modules := t.TempDir(), call(t, "go", "env", "GOMODCACHE")
	call(t, "go", "mod", "download")
	call(t, "git", "init", "--quiet", repository)
	git := []string{"--git-dir", filepath.Join(repository, ".git"), "--work-tree", "../..", "-c", "user.name=test", "-c", "user.email=test@example.org"}
	for _, line := range []string{"add --all ../..", "commit --quiet --message=all", "tag v0.0.1"} {
		call(t, "git", append(git, strings.Fields(line)...)...)
	}
	call(t, "git", "-C", repository, "checkout", "--quiet", ".")
	for name, value := range map[string]string{
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + module,
		"GOPRIVATE": module, "GOPROXY": "file://" + modules + "/cache/download", "GONOSUMDB": "*", "GOMODCACHE": t.TempDir(),
		"GOFLAGS": "-modcacherw -trimpath", "GRWNN_SOURCE": "",
	} {
		t.Setenv(name, value)
	}
	return repository
}

// serve runs `grwnn lab` until JupyterLab listens, and returns its log.
func serve(t *testing.T, program string) string {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	log := Must(os.Create(filepath.Join(t.TempDir(), "log")))(t)
	defer log.Close()
	read := func() string { return string(Must(os.ReadFile(log.Name()))(t)) }
	lab := exec.CommandContext(ctx, program, "lab", "--no-browser", "--port", "0")
	lab.Stderr, lab.WaitDelay, lab.Cancel = log, time.Minute, func() error { return lab.Process.Signal(os.Interrupt) }
	Must(0, lab.Start())(t)
	await(t, "JupyterLab listens", func() bool { return strings.Contains(read(), "token=") || strings.Contains(read(), "grwnn: ") })
	stop()
	_ = lab.Wait() // it ends by the signal
	if !strings.Contains(read(), "token=") {
		t.Fatalf("JupyterLab gives no address:\n%s", read())
	}
	return read()
}

// worksInAnEmptyFolder tries the program that was installed, whose source must be at the given place.
func worksInAnEmptyFolder(t *testing.T, program, source string) {
	t.Chdir(t.TempDir())
	if got := call(t, program, "--version"); !strings.HasSuffix(got, " v0.0.1") {
		t.Errorf("the version is %q, want v0.0.1", got)
	}
	call(t, program, strings.Fields("reproduce figure1b"+tiny)...)
	Must(os.Stat("out/figure1b.png"))(t)

	edited, lost := filepath.Join("notebooks", jupyter.StartNotebook), filepath.Join("notebooks", "table4.ipynb")
	serve(t, program)
	save(t, edited, "my work")
	Must(0, os.Remove(lost))(t)
	log := serve(t, program)
	if string(Must(os.ReadFile(edited))(t)) != "my work" || !strings.Contains(log, "anew: "+jupyter.StartNotebook+".") {
		t.Error("the edited notebook was replaced, or not named:", log)
	}

	t.Setenv("GRWNN_SOURCE", source)
	j := Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	Must(j.Place(""))(t)
	Must(j.Execute(t.Context(), Must(jupyter.Read(lost))(t)))(t)
}

const library = `package main

import (
	"context"
	"fmt"

	"` + module + `/data"
	"` + module + `/data/catalog"
	"` + module + `/grwnn"
)

func main() {
	d := catalog.MUTAG()
	folds, _ := data.StratifiedFolds(d, 10, 0)
	m, err := grwnn.Fit(context.Background(), d, folds.All[0], grwnn.Settings{Preset: "auto", Epochs: 10}, nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(m.Report.Backend[:3], m.Report.Epochs.Last().Accuracy > 0.75)
}
`

func TestInstalledOutsideTheClone(t *testing.T) {
	Must(jupyter.Setup(t.Context(), true, os.Stderr))(t)
	repository := publish(t)
	Offline(t)
	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		t.Chdir(bin)
		t.Setenv("GOBIN", bin)
		call(t, "go", "install", module+"/cmd/grwnn@v0.0.1")
		worksInAnEmptyFolder(t, filepath.Join(bin, "grwnn"), filepath.Join(os.Getenv("GOMODCACHE"), module+"@v0.0.1"))
	})
	t.Run("another module", func(t *testing.T) {
		t.Chdir(t.TempDir())
		save(t, "main.go", library)
		call(t, "go", "mod", "init", "example.org/user")
		call(t, "go", "get", module+"@v0.0.1")
		if got := call(t, "go", "run", "-mod=mod", "."); got != "xla true" {
			t.Errorf("the program prints %q, want the backend xla and a trained model", got)
		}
	})
	t.Run("release archive", func(t *testing.T) {
		dir := t.TempDir()
		archive := call(t, filepath.Join(repository, "release.sh"), dir)
		call(t, "tar", "-C", dir, "-xzf", archive)
		t.Setenv("GIT_CONFIG_COUNT", "0") // the archive must be enough
		call(t, "rm", "-rf", filepath.Join(os.Getenv("GOMODCACHE"), module+"@v0.0.1"), filepath.Join(os.Getenv("GOMODCACHE"), "cache", "download", module))
		t.Setenv("GOPRIVATE", "")
		root := strings.TrimSuffix(archive, ".tar.gz")
		worksInAnEmptyFolder(t, filepath.Join(root, "bin", "grwnn"), root)
	})
}
