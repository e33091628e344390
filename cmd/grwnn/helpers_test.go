package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// tiny is the flags of a model that trains in a moment.
const tiny = " --hidden-graphs 4 --hidden-vertices 3 --epochs 2 --batch 200 "

func invoke(ctx context.Context, line string, more ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = run(ctx, append(strings.Fields(line), more...), &out, &errs)
	return out.String(), errs.String(), status
}

func succeed(t *testing.T, line string, more ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, status := invoke(t.Context(), line, more...)
	if status != 0 {
		t.Fatalf("grwnn %s: %s", line, stderr)
	}
	return stdout, stderr
}

// object runs a command with --json, and checks that it has the keys.
func object(t *testing.T, keys, line string, more ...string) (o map[string]any) {
	t.Helper()
	stdout, _ := succeed(t, line, append(more, "--json")...)
	Must(0, json.Unmarshal([]byte(stdout), &o))(t)
	for key := range strings.FieldsSeq(keys) {
		if o[key] == nil {
			t.Errorf("grwnn %s: no %s in %s", line, key, stdout)
		}
	}
	return o
}

// refuses runs a command that must fail with a message.
func refuses(t *testing.T, line, want string, more ...string) (stdout string) {
	t.Helper()
	stdout, stderr, status := invoke(t.Context(), line, more...)
	if status != 1 || !strings.Contains(stderr, want) {
		t.Errorf("grwnn %s: got the status %d and %q, want 1 and %q", line, status, stderr, want)
	}
	return stdout
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("an unwanted %q in\n%s", unwanted, text)
	}
}

func startsWith(t *testing.T, text, want string) {
	t.Helper()
	if !strings.HasPrefix(text, want) {
		t.Errorf("got %.100q, want it to start with %q", text, want)
	}
}

func save(t *testing.T, name, text string) { Must(0, os.WriteFile(name, []byte(text), 0o644))(t) }

// rows reads CSV, and keys each cell by its row's first and its column's name.
func rows(t *testing.T, text string) (cells map[string]string, order []string) {
	cells = map[string]string{}
	all := Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
	for _, row := range all[1:] {
		order = append(order, row[0])
		for i, cell := range row {
			cells[row[0]+" "+all[0][i]] = cell
		}
	}
	return cells, order
}

// hasCells checks cells of a CSV text, by the keys that rows gives them.
func hasCells(t *testing.T, text string, wanted map[string]string) {
	t.Helper()
	cells, _ := rows(t, text)
	for key, want := range wanted {
		if got, found := cells[key]; !found {
			t.Errorf("no cell %q in\n%s", key, text)
		} else {
			equal(t, key, got, want)
		}
	}
}
