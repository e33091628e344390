package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// A disguise writes a file in which each of some originals, whose class is a coin flip, occurs three times.
type disguise func(t *testing.T, random *rand.Rand) (source string)

const originals, copies = 60, 3

// asMolecules writes random chains, in the forms that a function gives them.
func asMolecules(spell func(atoms []string, form int) string) disguise {
	return func(t *testing.T, random *rand.Rand) string {
		text := "smiles,label\n"
		for range originals {
			atoms, class := make([]string, 14), random.IntN(2)
			for i := range atoms {
				atoms[i] = []string{"C", "C", "N", "O", "S", "P"}[random.IntN(6)]
			}
			for number := range copies {
				text += fmt.Sprintf("%s,%d\n", spell(atoms, number), class)
			}
		}
		save(t, "molecules.csv", text)
		return "molecules.csv"
	}
}

// asScans writes paths with random labels. A scan has its subject's, and one vertex of its own unless it is renumbered.
func asScans(name, column string, renumbered bool) disguise {
	return func(t *testing.T, random *rand.Rand) string {
		const order = 12
		edges, vertices, table := "graph,source,target\n", "graph,vertex,type\n", strings.TrimSuffix("graph,label,"+column, ",")+"\n"
		for subject := range originals {
			kinds, class := random.Perm(3*order), random.IntN(2)
			for scan := range copies {
				graph, numbers := fmt.Sprintf(name, subject, scan, random.Uint32()), random.Perm(order)
				if !renumbered {
					kinds[0] = 100 + scan
				}
				for v, number := range numbers {
					vertices += fmt.Sprintf("%s,%d,%d\n", graph, number, kinds[v])
					edges += fmt.Sprintf("%s,%d,%d\n", graph, numbers[max(0, v-1)], number)
				}
				table += fmt.Sprintf("%s,%d", graph, class)
				if column != "" {
					table += fmt.Sprint(",", subject)
				}
				table += "\n"
			}
		}
		save(t, "edges.csv", edges)
		save(t, "vertices.csv", vertices)
		save(t, "labels.csv", table)
		return "edges.csv"
	}
}

func TestCoinFlipsScoreAtChanceUnderEveryDisguise(t *testing.T) {
	EmptyCache(t)
	const noName = "%[3]d"
	for name, write := range map[string]disguise{
		"repeated molecules": asMolecules(func(atoms []string, _ int) string { return strings.Join(atoms, "") }),
		"other spellings": asMolecules(func(atoms []string, form int) string {
			return strings.Join(atoms[:1+form], "") + "(" + strings.Join(atoms[1+form:], "") + ")"
		}),
		"salts": asMolecules(func(atoms []string, form int) string {
			return strings.Join(atoms, "") + []string{"", ".Cl", ".O"}[form]
		}),
		"renumbered graphs": asScans(noName, "", true),
		"a usual column":    asScans(noName, "participant_id", false),
		"any column":        asScans(noName, "who", false),
		"names by BIDS":     asScans("sub-%02d_ses-%d_run-%d", "", false),
		"names of her own":  asScans("M%d day%d %d", "", false),
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			source := write(t, rand.New(rand.NewPCG(39, 0)))
			accuracy := func(flags string) float64 {
				return object(t, "accuracy_mean", "cv --model wl "+source+flags)["accuracy_mean"].(float64)
			}
			// Sixty coin flips have a standard deviation of 0.065.
			if honest, leaky := accuracy(""), accuracy(" --group none"); honest > 0.67 || leaky < 0.85 {
				t.Errorf("the accuracy is %.2f, and %.2f on plain folds; want about 0.5, and nearly 1", honest, leaky)
			}
		})
	}
}

// writeLengths writes 120 paths of three vertices with a numeric feature and weights, in some units.
// The target is the offset plus the scale times their mean length, with some noise.
func writeLengths(t *testing.T, dir string, seed uint64, units, offset, scale float64, weight string) (targets []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	edges, vertices, table := "graph,source,target,"+weight+"\n", "graph,vertex,length\n", "graph,y\n"
	for g := range 120 {
		length := 1 + random.Float64()
		edges += fmt.Sprintf("%d,a,b,0.5\n%[1]d,b,c,1.5\n", g)
		vertices += fmt.Sprintf("%d,a,%g\n%[1]d,b,%[2]g\n%[1]d,c,%[2]g\n", g, units*length)
		targets = append(targets, offset+scale*(length+0.1*random.NormFloat64()))
		table += fmt.Sprintf("%d,%v\n", g, targets[g])
	}
	if weight == "" {
		edges = strings.NewReplacer(",0.5", ",", ",1.5", ",").Replace(edges)
	}
	Must(0, os.MkdirAll(dir, 0o755))(t)
	save(t, dir+"/edges.csv", edges)
	save(t, dir+"/vertices.csv", vertices)
	save(t, dir+"/labels.csv", table)
	return targets
}

func TestASavedModelIsAnEnsembleOfFoldsWhoseIntervalsHold(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	const offset, scale = -1234567, 0.01
	writeLengths(t, "known", 1, 1, offset, scale, "weight")
	o := object(t, "folds test_r2 test_coverage", "train known --out m.grwnn --hidden-graphs 4 --epochs 30")
	equal(t, "the members", len(Must(grwnn.Load("m.grwnn"))(t).Report.Members), 10)
	if got := o["test_r2"].(float64); got < 0.7 {
		t.Errorf("R² is %v, want at least 0.7", got)
	}

	targets := writeLengths(t, "new", 2, 1, offset, scale, "weight")
	stdout, _ := succeed(t, "predict m.grwnn new")
	cells, _ := rows(t, stdout)
	held := 0.0
	for g, y := range targets {
		printed := func(column string) float64 { return Must(strconv.ParseFloat(cells[fmt.Sprint(g, " ", column)], 64))(t) }
		if printed("lower") < y && y < printed("upper") {
			held++
		}
	}
	if fraction := held / float64(len(targets)); math.Abs(fraction-0.9) > 0.08 {
		t.Errorf("the printed intervals hold %.2f of new values, want about 0.9", fraction)
	}

	writeLengths(t, "millimetres", 2, 1000, offset, scale, "weight")
	refuses(t, "predict m.grwnn millimetres", `other units than the training's: in graph "0", the feature "length"`)
	writeLengths(t, "unweighted", 2, 1, offset, scale, "")
	refuses(t, "predict m.grwnn unweighted", "learnt from the edges' weights")

	save(t, "edges.csv", "graph,source,target,weight\nusual,a,b,0.5\nusual,b,c,1.5\nshort,a,b,1.1\nfar,a,b,0.5\nfar,b,c,1.5\n")
	save(t, "nodes.csv", "graph,node,length\nusual,a,1.5\nusual,b,1.5\nusual,c,1.5\nshort,a,1.5\nshort,b,1.5\nfar,a,900\nfar,b,900\nfar,c,900\n")
	stdout, _ = succeed(t, "predict m.grwnn edges.csv")
	cells, _ = rows(t, stdout)
	contains(t, cells["short notices"], "its number of vertices is 2")
	equal(t, "the usual graph's notices", cells["usual notices"], "")
	equal(t, "whether the short graph is answered", cells["short prediction"] != "", true)
	equal(t, "the far graph's prediction", cells["far prediction"], "")
}

func TestSmallScoresKeepTheirDigits(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	writeLengths(t, "molar", 1, 1, 0, 1e-9, "weight")
	stdout, _ := succeed(t, "train molar --fold 0"+tiny)
	contains(t, stdout, "e-10 (a constant answer")
}

func TestAnAtomWithNoBondCounts(t *testing.T) {
	EmptyCache(t)
	t.Chdir(t.TempDir())
	text := "smiles,y\n"
	for n := range 10 {
		text += fmt.Sprintf("%s,%d.5\n%[1]s.O,-%[2]d.5\n", strings.Repeat("C", n+1), n)
	}
	save(t, "known.csv", text)
	save(t, "new.smi", "CCC propane\nCCC.O hydrate\n")
	for flags, differ := range map[string]bool{"": true, "--lone-vertices ignore": false} {
		succeed(t, "train known.csv --fold 0 --out m.grwnn "+flags+tiny)
		stdout, _ := succeed(t, "predict m.grwnn new.smi")
		cells, _ := rows(t, stdout)
		equal(t, "whether water matters with the flags "+flags, cells["propane prediction"] != cells["hydrate prediction"], differ)
	}
}

func TestTheKernelComparesNumbersOrSaysThatItCannot(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "two.json", `[{"edges": [[0, 1]], "x": [[0.5], [0.5]]}, {"edges": [[0, 1]], "x": [[2.5], [2.5]]}]`)
	refuses(t, "kernel two.json --lambda 0.5", "--attributes")
	// The numbers lie two deviations apart, so s = e⁻², and each of the four pairs has one walk of every length.
	row := object(t, "kernel", "kernel two.json --lambda 0.5 --attributes")["kernel"].([]any)[0].([]any)
	Near(t, "the kernel", []float64{row[0].(float64), row[1].(float64)}, []float64{4 / (1 - 0.5), 4 / (1 - 0.5*math.Exp(-4))}, 1e-12)
}
