package data

import (
	"context"
	"iter"
	"os"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/format"
	"github.com/grwnn/grwnn/data/internal/molecule"
)

// Part is some consecutive entries of a file. Its Skipped count from its own first graph, and it may have no other.
type Part struct {
	*Dataset
	// Done counts the entries up to its last, and Total those of the whole file.
	Done, Total int
}

// OpenInParts is Open for graphs to predict, which need not fit into memory together. A large file of molecules
// comes a few thousand at a time, and is parsed while the caller works on the part before. Anything else is one part, and so
// is a file whose targets are read. A fault in the file's rows is reported before the first part.
func OpenInParts(ctx context.Context, name string, options ReadOptions) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		if !mayHaveParts(name, options) {
			yield(whole(Open(ctx, name, options)))
			return
		}
		// This reading drops every full part. If there was none, it is the only one.
		r := format.ForFile(name, options.forDraft())
		r.TakePart = func(*draft.Draft) error { return ctx.Err() }
		err := r.ReadGraphs(ctx)
		switch {
		case err != nil:
			yield(Part{}, err)
		case r.Earlier == 0:
			yield(whole(buildFromRead(ctx, r, options)))
		default:
			yieldParts(ctx, name, options, r.Earlier+len(r.Graphs), yield)
		}
	}
}

// mayHaveParts holds for a file that can be read twice. Open reports what is wrong with any other.
func mayHaveParts(name string, options ReadOptions) bool {
	info, err := os.Stat(name)
	isOneFile := err == nil && info.Mode().IsRegular() && format.CheckAlone(name) == nil && format.IsKnown(name)
	return isOneFile && options.NoTarget && options.VertexTable == "" && options.check() == nil
}

// yieldParts reads ahead on another goroutine, and waits for that to end.
func yieldParts(ctx context.Context, name string, options ReadOptions, total int, yield func(Part, error) bool) {
	var err error
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	parts := make(chan Part)
	go func() {
		defer close(parts)
		err = readParts(ctx, name, options, total, parts)
	}()
	wanted := true
	for part := range parts {
		if wanted = wanted && yield(part, nil); !wanted {
			cancel()
		}
	}
	if wanted && err != nil {
		yield(Part{}, err)
	}
}

func whole(d *Dataset, err error) (Part, error) {
	if err != nil {
		return Part{}, err
	}
	entries := len(d.Graphs) + len(d.Skipped)
	return Part{d, entries, entries}, nil
}

func readParts(ctx context.Context, name string, options ReadOptions, total int, parts chan<- Part) error {
	parser := molecule.NewParser("")
	defer parser.Close()
	r := format.ForFile(name, options.forDraft())
	r.TakePart = func(part *draft.Draft) error {
		b := &builder{draft: part, options: options}
		if err := draft.InTurn(func() error { return b.parseMolecules(ctx, parser) }, b.setGraphs); err != nil {
			return err
		}
		parts <- Part{b.dataset, part.Earlier + len(part.Graphs), total}
		return ctx.Err()
	}
	if err := r.ReadGraphs(ctx); err != nil {
		return err
	}
	return r.TakePart(r.Draft)
}
