package goexec

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/janpfeifer/gonb/common"
	"github.com/janpfeifer/gonb/internal/kernel"
)

// InspectIdentifierInCell returns the help on the name at the cursor, if there is any.
func (s *State) InspectIdentifierInCell(lines []string, magic common.Set[int], line, column int) (help kernel.MIMEMap, err error) {
	name := nameAt(lines, Cursor{line, column})
	if !name.HasCursor() {
		return kernel.MIMEMap{}, nil
	}
	help = kernel.MIMEMap{}
	return help, s.askGopls(lines, magic, name, func(ctx context.Context, at Cursor) {
		if hover, err := s.gopls.CallHover(ctx, s.CodePath(), at.Line, at.Col); err == nil && hover.Contents.Value != "" {
			help["text/markdown"] = hover.Contents.Value
		}
	})
}

// AutoCompleteOptionsInCell fills in the ways to go on at the cursor.
func (s *State) AutoCompleteOptionsInCell(lines []string, magic common.Set[int], line, column int, reply *kernel.CompleteReply) error {
	return s.askGopls(lines, magic, Cursor{line, column}, func(ctx context.Context, at Cursor) {
		if matches, typed, _ := s.gopls.Complete(ctx, s.CodePath(), at.Line, at.Col); len(matches) > 0 {
			reply.Matches = matches
			reply.CursorStart -= typed
		}
	})
}

// nameAt returns the start of the name that the cursor touches, or else of the one before the bracket that it is in.
func nameAt(lines []string, cursor Cursor) Cursor {
	inName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	before := strings.Join(append(slices.Clone(lines[:cursor.Line]), lines[cursor.Line][:cursor.Col]), "\n")
	touches := strings.IndexFunc(lines[cursor.Line][cursor.Col:], inName) == 0 || strings.TrimRightFunc(before, inName) != before
	for depth := 0; !touches; {
		bracket := strings.LastIndexAny(before, "(){}")
		if bracket < 0 {
			return NoCursor
		}
		if strings.ContainsAny(before[bracket:], ")}") {
			depth++
		} else {
			depth--
		}
		before, touches = before[:bracket], depth < 0
	}
	before = strings.TrimRightFunc(before, inName)
	return Cursor{strings.Count(before, "\n"), len(before) - strings.LastIndex(before, "\n") - 1}
}

// askGopls shows gopls the cell as it stands, which need not parse, and the declarations in a file beside it.
func (s *State) askGopls(lines []string, magic common.Set[int], cursor Cursor, ask func(context.Context, Cursor)) error {
	if s.gopls == nil {
		return nil
	}
	known := s.Definitions.withKnownPackages()
	for name := range known.Imports {
		if known.Variables[name] != nil || known.Functions[name] != nil || known.Types[name] != nil || known.Constants[name] != nil {
			delete(known.Imports, name)
		}
	}
	source, at := cellAsFile(lines, magic, known.Imports, cursor)
	if err := s.RemoveGeneratedCode(); err != nil {
		return err
	}
	if err := os.WriteFile(s.CodePath(), []byte(source), 0o600); err != nil {
		return err
	}
	defer os.Remove(s.AlternativeDefinitionsPath())
	if err := s.createAlternativeFileFromDecls(known); err != nil {
		return err
	}
	ctx := context.Background()
	if err := s.notifyGopls(ctx); err != nil {
		return err
	}
	ask(ctx, at)
	return nil
}

// cellAsFile also returns the cursor's place in the file, whose columns gopls counts in UTF-16.
func cellAsFile(lines []string, magic common.Set[int], imports map[string]*Import, cursor Cursor) (string, Cursor) {
	head := "package main"
	for _, name := range common.SortedKeys(imports) {
		head += fmt.Sprintf("; import %s %q", imports[name].Alias, imports[name].Path)
	}
	at := Cursor{1 + cursor.Line, len(utf16.Encode([]rune(lines[cursor.Line][:cursor.Col])))}
	code := withoutMagic(lines, magic)
	if main := max(slices.IndexFunc(lines, startsMain), firstStatement(lines, magic)); main >= 0 {
		code = append(slices.Insert(code, main, "func main() {"), "}")
		if main <= cursor.Line {
			at.Line++
		}
	}
	return head + "\n" + strings.Join(code, "\n") + "\n", at
}

var started = time.Now()

// notifyGopls sends the cell's files, and those of the workspace that were edited. It reads the others itself.
func (s *State) notifyGopls(ctx context.Context) error {
	for _, name := range []string{"go.mod", "go.work", "other.go", "main.go"} {
		if err := s.gopls.NotifyDidOpenOrChange(ctx, filepath.Join(s.TempDir, name)); err != nil {
			return err
		}
	}
	return s.EnumerateUpdatedFiles(func(name string) error {
		if file, err := os.Stat(name); err == nil && file.ModTime().Before(started) {
			return nil
		}
		return s.gopls.NotifyDidOpenOrChange(ctx, name)
	})
}
