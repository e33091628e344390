//go:build notebooks

package notebooks

// ownTable is what a reader puts in place of the example's path: code that writes a table of 36
// molecules with two values each, and one that does not parse.
const ownTable = `func() string {
	text := "smiles,size,oxygens\nC1CC,1.5,0.5\n"
	for n := range 36 {
		text += fmt.Sprintf("%s%s,%d.5,%d.5\n", strings.Repeat("C", 1+n/3), strings.Repeat("O", n%3), n/3, n%3)
	}
	nb.Must(0, os.WriteFile(nb.Scratch("own.csv"), []byte(text), 0o644))
	return nb.Scratch("own.csv")
}()`

func init() {
	const (
		example  = `"example-graphs/edges.csv", data.ReadOptions{}`
		defaults = "var settings = grwnn.Settings{}"
		short    = "var settings = grwnn.Settings{Epochs: 2, HiddenGraphs: 4}"
		writes   = "course.WriteExamples"
		trains   = "func trained"
		predicts = "var newPath"
		explains = "model.Explain"
	)
	invite("own-graphs.ipynb",
		edit{
			name: "all test graphs are predicted", change: []string{defaults, short}, runs: []string{writes, predicts},
			shows: []string{"compound 1", "probability_mutagenic | outcome"},
		},
		edit{
			name: "a second run keeps the model", change: []string{defaults, short}, runs: []string{trains},
			shows: []string{"the preset auto and λ = 0.8"}, hides: []string{"Training a new model"},
		},
		edit{
			name: "new graphs with no labels", runs: []string{predicts},
			change: []string{defaults, short, `var newPath = ""`, `var newPath = func() string {
				nb.Must(0, os.WriteFile(nb.Scratch("new.smi"), []byte(strings.Repeat("CCO\n", 11)+"C[Se]C selenide\n"), 0o644))
				return nb.Scratch("new.smi")
			}()`},
			shows: []string{"12 new graphs", "\nselenide | ", "never saw element Se"}, hides: []string{"Training a new model"},
		},
		edit{
			name: "a kernel", change: []string{defaults, `var settings = grwnn.Settings{Model: "wl"}`}, runs: []string{trains, explains},
			shows: []string{"wl with the preset paper", "There is no explanation"},
		},
		edit{
			name: "molecules with two values", change: []string{example, ownTable + `, data.ReadOptions{Target: "size,oxygens"}`, defaults, short, `newPath = ""`, "newPath = path"},
			runs:  []string{"d.Stats()", "experiment.CrossValidate", predicts, explains},
			shows: []string{"36 graphs", "is left out", "\noxygens | ", "RMSE", "| oxygens_prediction |", "| unreadable |", "| C1CC"}, hides: []string{"compound"},
		},
		edit{
			name: "the example molecules", change: []string{`"example-graphs/edges.csv"`, `"example-molecules.csv"`, defaults, short}, runs: []string{predicts, explains},
			shows: []string{"The model is example-molecules-", "probability_alert", "| smiles"}, hides: []string{"compound", "mutagenic"},
		},
		edit{
			name: "a mistyped path", change: []string{example, `"nowhere.csv", data.ReadOptions{}`}, runs: []string{predicts},
			refuses: "nowhere.csv", hides: []string{"probability"},
		},
	)
}
