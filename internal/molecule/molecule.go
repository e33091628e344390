// Package molecule has RDKit parse molecules, in the project's Python environment.
package molecule

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"

	"github.com/grwnn/grwnn/internal/cache"
)

//go:embed molecule.py
var script string

// RDKit is installed on first use.
var RDKit = cache.PythonPackage("RDKit", "rdkit-2026.9.3", "rdkit==2026.9.3")

// Format is how a molecule is written.
type Format string

// The formats. An SDF text is one record.
const (
	SMILES Format = "smiles"
	SDF    Format = "sdf"
)

// Molecule has OGB's features, and no hydrogens of its own.
type Molecule struct {
	// Cause says why the text is no molecule. The other fields are then empty.
	Cause   string
	Symbols []string
	// Atoms has nine labels for each atom. Ends has two atoms, and Bonds three labels, for each bond.
	Atoms, Ends, Bonds []int
	// Properties holds the names and values of an SDF record's fields.
	Properties [][2]string
}

// Parse calls visit with each text's molecule, in order.
func Parse(ctx context.Context, format Format, texts []string, progress io.Writer, visit func(i int, m Molecule)) error {
	if len(texts) == 0 {
		return nil
	}
	if _, err := RDKit.Ensure(ctx, progress); err != nil {
		return err
	}
	var input, complaints bytes.Buffer
	for _, text := range texts {
		_ = json.NewEncoder(&input).Encode(text) // a buffer takes every string
	}
	cmd := exec.CommandContext(ctx, cache.Python(), "-I", "-c", script, string(format))
	cmd.Stdin, cmd.Stderr = &input, &complaints
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("starting RDKit: %w", err)
	}
	done := 0
	for r := json.NewDecoder(output); done < len(texts); done++ {
		var m Molecule
		if err = r.Decode(&m); err != nil {
			break
		}
		if visit(done, m); done > 0 && done%10_000 == 0 {
			fmt.Fprintf(progress, "Parsed %d of %d molecules\n", done, len(texts))
		}
	}
	_, _ = io.Copy(io.Discard, output) // or it may never end
	if err := cmp.Or(cmd.Wait(), err); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("RDKit stopped at molecule %d: %w\n%s", done+1, err, bytes.TrimSpace(complaints.Bytes())))
	}
	return nil
}
