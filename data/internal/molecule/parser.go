package molecule

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Parser has RDKit parse molecules on every core, a chunk at a time. It must be closed.
type Parser struct {
	extra Extra
	idle  chan *process // one for each core, which starts when it is first needed
}

// NewParser starts nothing yet.
func NewParser(extra Extra) *Parser {
	p := &Parser{extra, make(chan *process, runtime.GOMAXPROCS(0))}
	for range cap(p.idle) {
		p.idle <- &process{}
	}
	return p
}

// Close ends the processes.
func (p *Parser) Close() {
	for range cap(p.idle) {
		_ = (<-p.idle).stop() // all answers are in, so how it ends does not matter
	}
}

// Parse calls visit with each source's molecule, in order.
func (p *Parser) Parse(ctx context.Context, sources []Source, visit func(i int, m Molecule)) error {
	parsing, groupCtx := errgroup.WithContext(ctx)
	inOrder := make(chan chan []Molecule, 2*cap(p.idle)) // which bounds the chunks under way
	parsing.Go(func() error {
		defer close(inOrder)
		for first := 0; first < len(sources) && groupCtx.Err() == nil; {
			chunk, result := nextChunk(sources[first:]), make(chan []Molecule, 1)
			place := fmt.Sprintf("molecules %d to %d", first+1, first+len(chunk))
			inOrder <- result
			parsing.Go(func() error {
				defer close(result)
				molecules, err := p.parseChunk(groupCtx, chunk, place)
				result <- molecules
				return err
			})
			first += len(chunk)
		}
		return ctx.Err()
	})
	done := 0
	for result := range inOrder {
		for _, m := range <-result {
			visit(done, m)
			done++
		}
	}
	return parsing.Wait()
}

// A chunk has about usualChunk molecules, and at most largestChunk.
const usualChunk, largestChunk = 256, 1024

// nextChunk ends at a molecule that its text singles out. So after a row is added or changed, the other chunks are still in the cache.
func nextChunk(sources []Source) []Source {
	sources = sources[:min(len(sources), largestChunk)]
	for i, source := range sources {
		if i >= usualChunk/4 && crc32.ChecksumIEEE([]byte(source.Text))%usualChunk == 0 {
			return sources[:i+1]
		}
	}
	return sources
}

func (p *Parser) parseChunk(ctx context.Context, chunk []Source, place string) ([]Molecule, error) {
	request, err := json.Marshal(chunk)
	if err != nil {
		return nil, err
	}
	answer, err := cached(request, p.extra, func() ([]byte, error) {
		worker := <-p.idle
		defer func() { p.idle <- worker }()
		return worker.ask(ctx, p.extra, request, place)
	})
	if err != nil {
		return nil, err
	}
	var molecules []Molecule
	return molecules, json.Unmarshal(answer, &molecules)
}
