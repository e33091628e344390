//go:build notebooks

package jupyter

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"unicode/utf8"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func works(code, want string) request {
	return request{Kind: "execute", Code: code, status: "ok", want: want}
}

func fails(code, want string) request {
	return request{Kind: "execute", Code: code, status: "error", want: want}
}

func stoppedAt(output, code string) request {
	return request{Kind: "execute", Code: code, StopAt: output, status: "error", want: "Stopped."}
}

func TestAKernelGivesHelpAndCompletes(t *testing.T) {
	ask(t, Must(Setup(t.Context(), true, os.Stderr))(t), []request{
		works("// twice doubles.\nfunc twice(n int) int { return 2 * n }", ""),
		{Kind: "complete", Code: "catalog.", Cursor: 8}, // on a cold cache gopls may still be reading
		atCaret("complete", "catalog.MU‸", `"MUTAG"`),
		atCaret("complete", "%%\nd := catalog.MUTAG()\nfmt.Println(\"λ\", d.Gra‸", `"Graphs"`),
		atCaret("complete", "%%\ns := grwnn.Settings{Epo‸}", `Epochs`),
		atCaret("complete", "func mine() int {\n\treturn twi‸\n}", `"twice"`),
		atCaret("inspect", "twi‸ce(1)", "twice doubles."),
		atCaret("inspect", "%%\nnb.Say(\"%d\", twice(1), ‸)", "formatted as by"),
		atCaret("inspect", "‸", `"found": false`),
	})
}

var awkwardCells = []string{
	"", " ", "\n\n", ")", ", )", "{}", "%%", "%%\n\n", "% ", "! ", "%exec", "!echo \\", "%%bash\nls", "package", "\"", "/* `",
	"%%\n\t(,\n)", "λ := \"𝔾\" // é", "import \"", "func (", "var x = []int{1,", "%%\nnb.Say(size, ", "a.\r\n.b",
}

func TestAKernelAnswersRightlyAfterHelpAtEveryPositionFailuresAndStops(t *testing.T) {
	random := rand.New(rand.NewPCG(41, 0))
	mishaps := []request{
		fails("var size = []int{}[len(os.Args)]", "index out of range"),
		fails("var size = -1\nfunc init_bad() { os.Exit(3) }", "exit status 3"),
		fails("var size = \"text\" + 1", "Line 1"),
		fails("var size = -1\nfunc (", "Line 2"),
		fails("%goflags -absent\nvar size = -1", "-absent"),
		stoppedAt("asleep", "var size = func() int { fmt.Println(\"asleep\"); time.Sleep(time.Hour); return -1 }()"),
		{Kind: "execute", Code: "var size = -1\ntime.Sleep(time.Hour)", StopAfter: 0.3, status: "error", want: "Stopped."},
	}
	// No help may cost GoNB its life, which the relay would hide. So the cells see to it that their parent stays.
	requests := []request{works("%%\nos.WriteFile(fmt.Sprint(os.Getppid()), nil, 0o600)", ""), works("var size = 0", "")}
	const check = "_, err := os.Stat(fmt.Sprint(os.Getppid()))\nfmt.Println(\"size\", size, err)"
	size := 0
	for round, cell := range random.Perm(len(awkwardCells)) {
		code := awkwardCells[cell]
		var mixed []request
		for cursor := range utf8.RuneCountInString(code) + 1 {
			mixed = append(mixed, request{Kind: "inspect", Code: code, Cursor: cursor, status: "ok"})
			mixed = append(mixed, request{Kind: "complete", Code: code, Cursor: cursor, status: "ok"})
		}
		mishap := mishaps[round%len(mishaps)]
		mishap.StopAfter *= 0.05 + random.Float64() // while it is parsed, compiled, linked or run
		mixed = append(mixed, mishap)
		if random.IntN(4) == 0 {
			size++
			mixed = append(mixed, works(fmt.Sprint("var size = ", size), ""))
		}
		random.Shuffle(len(mixed), func(a, b int) { mixed[a], mixed[b] = mixed[b], mixed[a] })
		requests = append(append(requests, mixed...), works(check, fmt.Sprintf("size %d <nil>", size)))
	}
	ask(t, Must(Setup(t.Context(), true, os.Stderr))(t), requests)
}

func TestAKernelComesBackWithItsDeclarations(t *testing.T) {
	const show = "fmt.Println(size, os.Getenv(\"COLOUR\"), string(nb.Must(os.ReadFile(nb.Scratch(\"kept\")))), string(nb.Must(os.ReadFile(\"once\"))))"
	intact := works(show, `1 red file x\n`)
	frozen := fails("!kill -STOP $PPID\nvar size = 2", "A new one has taken over")
	frozen.StopAfter = 2
	ask(t, Must(Setup(t.Context(), false, os.Stderr))(t), []request{
		works("%env COLOUR red\n!printf x >> once\nvar size = 1\nfunc fail() { panic(1) }", ""),
		works("os.WriteFile(nb.Scratch(\"kept\"), []byte(\"file\"), 0o600)", ""),
		stoppedAt("deaf", "var size = 2\nsignal.Ignore(os.Interrupt)\nfmt.Println(\"deaf\")\ntime.Sleep(time.Hour)"),
		intact,
		frozen,
		intact,
		fails("!kill -KILL $PPID\nvar size = 2", "A new one has taken over"),
		intact,
		fails("\nfail()", "Cell [9] Line 2"),
		fails("fail()", "Cell [1] Line 4"),
	})
}
