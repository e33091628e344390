//go:build notebooks

package notebooks

func init() {
	invite("figure1b.ipynb",
		edit{
			name:   "λ past the limit, on MUTAG, for one epoch",
			change: []string{"1.0 / 8, 1.0 / 15, 1.0 / 100", "2, 1.0 / 7", `nb.Context(), "ENZYMES"`, `nb.Context(), "MUTAG"`, "Epochs: 20", "Epochs: 1"},
			shows:  []string{"λ = 2", "λ = 1/7", "MUTAG, preset paper, first fold, 1 epoch", "--epochs 1 ", "--lambdas 2,1/7 --datasets MUTAG"}, hides: []string{"λ = 1/8", "published for epoch 300"},
		},
		edit{
			name: "a λ in the settings", change: []string{`nb.Context(), "ENZYMES"`, `nb.Context(), "MUTAG"`, "Epochs: 20", "Epochs: 1, Lambda: 0.03"},
			shows: []string{"λ = 1/8", "λ = 0.03", "--lambda 0.03"},
		},
		edit{name: "a fraction of whole numbers", change: []string{"1.0 / 15", "1 / 15"}, refuses: "1.0"},
	)
	invite("figure2.ipynb",
		edit{
			name: "other points",
			change: []string{
				"Counts: []int{5, 20}, Sizes: []int{5, 8}, Folds: 2", "Counts: []int{7}, Sizes: []int{2, 19}, Folds: 1",
				`nb.Context(), "ENZYMES"`, `nb.Context(), "MUTAG"`, "Epochs: 30", "Epochs: 2",
			},
			shows: []string{"7 | 10 | 1/5", "20 | 19 | 1/10", "MUTAG, preset paper, 2 epochs"},
		},
		edit{name: "a hidden graph of one vertex", change: []string{"Sizes: []int{5, 8}", "Sizes: []int{1}"}, refuses: "must be at least 2"},
	)
	invite("figure1a.ipynb",
		edit{name: "other models", change: []string{`"gcn", "grwnn"`, `"gin", "himp"`, "Epochs: 60", "Epochs: 2"}, shows: []string{"GIN, 2 epochs", "HIMP, 2 epochs"}},
	)
	invite("table1.ipynb",
		edit{name: "other models", change: []string{`"wl", "rw", "gin", "rwnn2"`, `"sp"`}, shows: []string{"SP | measured"}, hides: []string{"WL"}},
		edit{name: "a misspelt model", change: []string{`"rwnn2"`, `"rwn2"`}, refuses: "the model is rwn2"},
		edit{name: "another grid", change: []string{"Folds: 5", "Folds: 2", ", {LearningRate: 0.03}", ""}, shows: []string{"among 2 settings", "over 2 folds"}},
		edit{name: "one fold", change: []string{"Folds: 5", "Folds: 1", ", {LearningRate: 0.03}", ""}, refuses: "needs at least two"},
	)
	invite("table2.ipynb",
		edit{name: "a dataset that is not there", change: []string{`"MUTAG"`, `"nowhere"`}, refuses: "nowhere"},
	)
	invite("table4.ipynb",
		edit{name: "two vertices", change: []string{"HiddenVertices: 10", "HiddenVertices: 2"}, shows: []string{"MUTAG | 1/5 | 4 | 1/4"}},
		edit{name: "one vertex", change: []string{"HiddenVertices: 10", "HiddenVertices: 1"}, refuses: "must be from 2"},
	)
	invite("table5.ipynb",
		edit{name: "a misspelt dataset", change: []string{`{"MUTAG"}`, `{"MUTAG", "ENZYME"}`}, refuses: `"ENZYME" is neither`},
	)
}
