package data_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const subjects, scans = 24, 3

// cohort writes three different scans of each subject, whose class is a coin flip. Row gives a scan's name,
// and its further cells in the table of graphs.
func cohort(header string, row func(subject, scan int) (name, cells string)) []string {
	random := rand.New(rand.NewPCG(3, 9))
	edges, table := "graph,source,target,weight\n", "graph,label"+header+"\n"
	for subject := range subjects {
		class := random.IntN(2)
		for scan := range scans {
			name, cells := row(subject, scan)
			edges += fmt.Sprintf("%s,a,b,%d\n", name, 1+subject*scans+scan)
			table += fmt.Sprintf("%s,%d%s\n", name, class, cells)
		}
	}
	return []string{"edges.csv", edges, "labels.csv", table}
}

// dividedSubjects counts, over all folds, the subjects whose scans are in more than one part.
func dividedSubjects(t *testing.T, d *data.Dataset) (divided int) {
	for _, fold := range Must(data.StratifiedFolds(d, 0, 0))(t).All {
		for subject := range subjects {
			lacks := func(part []int) bool {
				return !slices.ContainsFunc(part, func(i int) bool { return i/scans == subject })
			}
			if len(slices.DeleteFunc([][]int{fold.Train, fold.Validation, fold.Test}, lacks)) > 1 {
				divided++
			}
		}
	}
	return divided
}

func TestNoFoldDividesASubjectHoweverItIsNamed(t *testing.T) {
	cohorts := map[string][]string{}
	for _, column := range []string{"participant_id", "Animal", "Mouse No.", "donor", "src_subject_id", "who"} {
		cohorts[column] = cohort(","+column, func(subject, scan int) (string, string) {
			return fmt.Sprint("scan", (subject*scans+scan)*29%73), fmt.Sprint(",x", subject)
		})
	}
	for _, format := range []string{"sub-%02d_ses-%d", "P%d_visit%d", "day%[2]d-mouse%[1]d", "1003%02d_REST%d"} {
		cohorts[format] = cohort("", func(subject, scan int) (string, string) { return fmt.Sprintf(format, subject, scan), "" })
	}
	for name, files := range cohorts {
		if divided := dividedSubjects(t, Must(folder(data.ReadOptions{}, files...))(t)); divided > 0 {
			t.Errorf("%s: %d subjects are divided", name, divided)
		}
		if dividedSubjects(t, Must(folder(data.ReadOptions{Group: "none"}, files...))(t)) == 0 {
			t.Errorf("%s: plain folds divide no subject", name)
		}
	}
}

func TestWhatIsNoSubjectMakesNoGroups(t *testing.T) {
	for header, cell := range map[string]func(subject, scan int) any{
		"sex":    func(subject, _ int) any { return subject % 2 },
		"animal": func(subject, _ int) any { return []string{"rat", "mouse"}[subject%2] },
		"batch":  func(subject, scan int) any { return (subject*scans + scan) % 11 },
	} {
		files := cohort(","+header, func(subject, scan int) (string, string) {
			return fmt.Sprint("scan", subject*scans+scan), fmt.Sprint(",", cell(subject, scan))
		})
		if d := Must(folder(data.ReadOptions{}, files...))(t); d.Groups != nil {
			t.Errorf("%s: the graphs are grouped by %q", header, d.GroupedBy)
		}
	}
}

func TestAMoleculeStaysWithItsSalts(t *testing.T) {
	t.Parallel()
	const tosylate, unlisted = ".Cc1ccc(cc1)S(=O)(=O)[O-]", ".OC(=O)c1ccc2ccccc2c1CCCCl"
	for name, c := range map[string]struct{ group, smiles, want string }{
		"a salt and a hydrate":    {"", "CCN CCN.Cl CC[NH3+].[Br-] CCN.O CCO", "aaaae"},
		"a larger counter-ion":    {"", "NC1CC1 [NH3+]C1CC1" + tosylate + " [NH3+]C1CCC1" + tosylate, "aac"},
		"an unlisted counter-ion": {"", "CCCN CCCN" + unlisted + " CCCCN" + unlisted + " CCCCCN" + unlisted, "aacd"},
		"one scaffold":            {"", "Cc1ccccc1 Oc1ccccc1 Cc1ccncc1", "aac"},
		"salts and no scaffolds":  {"graph", "Cc1ccccc1 Oc1ccccc1 [O-]c1ccccc1.[Na+]", "abb"},
		"plain folds":             {"none", "CCN CCN.Cl", ""},
	} {
		table := "smiles,y\n" + strings.ReplaceAll(c.smiles, " ", ",0.5\n") + ",1.5\n"
		if got := groups(Must(folder(data.ReadOptions{Group: c.group}, "m.csv", table))(t)); got != c.want {
			t.Errorf("%s: the groups are %q, want %q", name, got, c.want)
		}
	}
}

func TestASplitOfMoleculesGetsValidationGraphsOfOtherScaffolds(t *testing.T) {
	t.Parallel()
	table := "smiles,y,split\n"
	for i := range 44 {
		table += fmt.Sprintf("%sC1%sC1,0.5,%s\n", strings.Repeat("N", i%4), strings.Repeat("C", 1+i/4), []string{"train", "test"}[i/40])
	}
	validation := Must(folder(data.ReadOptions{}, "m.csv", table))(t).Folds.All[0].Validation
	if len(validation) != 4 || slices.Min(validation)/4 != slices.Max(validation)/4 {
		t.Errorf("the validation graphs are %v, want the four of one ring", validation)
	}
	given := Must(folder(data.ReadOptions{}, "m.csv", table+"CCO,1.5,valid\n"))(t).Folds.All[0].Validation
	if !slices.Equal(given, []int{44}) {
		t.Errorf("the validation graphs are %v, want those of the file", given)
	}
}

func TestTooFewGroupsGiveFewerFoldsOrNameTheWayOut(t *testing.T) {
	patients := func(count int) *data.Dataset {
		return Must(described(data.ReadOptions{}, "patient,y", func(i int) string { return fmt.Sprint(i%count, ",", i, ".5") }))(t)
	}
	if folds := Must(data.StratifiedFolds(patients(5), 0, 0))(t); len(folds.All) != 5 {
		t.Errorf("five patients give %d folds", len(folds.All))
	}
	if _, err := data.StratifiedFolds(patients(2), 0, 0); !strings.Contains(fmt.Sprint(err), `Group = "none"`) {
		t.Errorf("two patients give %v", err)
	}
}

func TestEveryGroupIsTrainedOnInSomeFold(t *testing.T) {
	d := Must(described(data.ReadOptions{}, "patient,y", func(i int) string { return fmt.Sprint(max(i, 5), ",", i, ".5") }))(t)
	trained := map[int]bool{}
	for _, fold := range Must(data.StratifiedFolds(d, 0, 0))(t).All {
		for _, i := range fold.Train {
			trained[i] = true
		}
	}
	if len(trained) != len(d.Graphs) {
		t.Errorf("%d of %d graphs are trained on", len(trained), len(d.Graphs))
	}
}

func TestHeavyHydrogenIsHydrogen(t *testing.T) {
	t.Parallel()
	plain, heavy := molecules(t, "OCc1ccccc1; OCc1ccccc1"), molecules(t, "[2H]OC([2H])([2H])c1ccccc1; O[C@H]([2H])c1ccccc1")
	if plain.Digest() != heavy.Digest() {
		t.Errorf("got\n%s\nwant\n%s", spell(heavy), spell(plain))
	}
}
