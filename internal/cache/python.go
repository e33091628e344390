package cache

import (
	"context"
	"fmt"
	"path/filepath"
)

// environment is the project's one virtual environment.
var environment = Package{Title: "a Python environment", Folder: "python", Install: func(ctx context.Context, dir string) error {
	if err := Run(ctx, nil, "python3", "-m", "venv", dir); err != nil {
		return fmt.Errorf("it needs Python 3 with its venv module (on Debian and Ubuntu, the package python3-venv): %w", err)
	}
	return nil
}}

// Python returns the interpreter that has the packages of [PythonPackage].
func Python() string {
	dir, _ := environment.Find()
	return filepath.Join(dir, "bin", "python")
}

// PythonPackage installs requirements into the environment. Its own folder lies inside that, and
// holds only the mark that it is whole, so deleting the environment deletes the mark.
func PythonPackage(title, folder string, requirements ...string) Package {
	return Package{Title: title, Folder: filepath.Join(environment.Folder, folder), Needs: &environment, Install: func(ctx context.Context, _ string) error {
		return Pip(ctx, Python(), append([]string{"--no-compile"}, requirements...)...)
	}}
}
