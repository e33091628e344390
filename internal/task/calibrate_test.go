package task

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func upTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func logOdds(x float64) []float64 { return normalise([]float64{0, x}) }

func TestCalibrationRecoversTheTrueProbabilities(t *testing.T) {
	for _, weights := range []string{"", "yes=8"} {
		random, d := rand.New(rand.NewPCG(1, 2)), &data.Dataset{ClassNames: []string{"no", "yes"}}
		var truths []float64
		for i := range 10_000 {
			truths, d.Classes = append(truths, 2*random.NormFloat64()-1), append(d.Classes, 0)
			if random.Float64() < math.Exp(logOdds(truths[i])[1]) {
				d.Classes[i] = 1
			}
		}
		all := upTo(len(truths))
		targets := Must(New(d, all, weights))(t).On(d)
		// The network has learnt the weighted odds, and is five times too sure of them.
		network := func(truth float64) []float64 { return logOdds(5 * (truth + targets.Offset(0) - targets.Offset(1))) }
		var answers []Answer
		for _, truth := range truths {
			answers = append(answers, targets.Answer(network(truth)))
		}
		calibrated := targets.Calibrated(all, answers)
		a := calibrated.Answer(network(-1))
		Near(t, weights, []float64{calibrated.Calibration.Temperature / 5, a.Probabilities()[1]}, []float64{1, 1 / (1 + math.E)}, 0.04)
		if a.Class != targets.Answer(network(-1)).Class {
			t.Error("calibration changed the class")
		}
	}
}

func TestAFewRightAnswersGiveNoCertainty(t *testing.T) {
	d := &data.Dataset{ClassNames: []string{"no", "yes"}, Classes: []int{0, 0, 0, 1, 1, 1}}
	targets := Must(New(d, upTo(6), ""))(t).On(d)
	no, yes := targets.Answer(logOdds(-30)), targets.Answer(logOdds(30))
	calibrated := targets.Calibrated(upTo(6), []Answer{no, no, no, yes, yes, yes})
	Near(t, "after three of three", calibrated.Answer(yes.Outputs).Probabilities(), []float64{0.2, 0.8}, 1e-3)

	for _, own := range []Task{targets.Task, calibrated} {
		tally := own.On(d).Tally()
		tally.Add(0, own.Answer(yes.Outputs))
		loss, defined := tally.Result().Scores[LogLoss]
		if defined != (own.Calibration.Temperature > 0) || defined && math.Abs(loss-math.Log(5)) > 1e-3 {
			t.Errorf("%+v has the log loss %v", own.Calibration, loss)
		}
	}
}

func TestIntervalsHoldNineValuesOfTen(t *testing.T) {
	random, d := rand.New(rand.NewPCG(3, 4)), &data.Dataset{}
	for range 8000 {
		d.Values = append(d.Values, 50+10*random.ExpFloat64())
	}
	all, members := upTo(8000), [][]float64{{-0.1}, {0.1}}
	targets := Must(New(d, all, ""))(t).On(d)
	answers := slices.Repeat([]Answer{targets.Answer(members...)}, 4000)
	calibrated := targets.Calibrated(all[:4000], answers)
	tally := calibrated.On(d).Tally()
	for _, i := range all[4000:] {
		tally.Add(i, calibrated.Answer(members...))
	}
	Near(t, "coverage", []float64{tally.Result().Scores[Coverage]}, []float64{0.9}, 0.015)
	if sure, unsure := calibrated.Answer(members...), calibrated.Answer([]float64{-2}, []float64{2}); unsure.Interval[1] < sure.Interval[1]+10 {
		t.Errorf("members that disagree give %v, and others %v", unsure.Interval, sure.Interval)
	}
	if a := targets.Calibrated(all[:8], answers[:8]).Answer(members...); a.Interval != nil {
		t.Errorf("eight graphs gave %v", a.Interval)
	}
}

func TestSeveralTargetsAreScoredWhereTheyAreKnown(t *testing.T) {
	d := &data.Dataset{Targets: []data.Target{
		{Name: "two", ClassNames: []string{"no", "yes"}, Classes: []int{0, 1, -1, -1}},
		{Name: "three", ClassNames: []string{"a", "b", "c"}, Classes: []int{0, 1, 2, 2}},
	}}
	targets := Must(New(d, upTo(4), ""))(t).On(d)
	if got := targets.Row(2); !slices.Equal(got, []float32{0, 2, 0, 4.0 / 6}) {
		t.Error(got)
	}
	// The first target's third output stands for no class.
	a, tally := targets.Answer(slices.Concat(normalise([]float64{0, math.Log(3), 9}), normalise([]float64{5, 0, 0}))), targets.Tally()
	for i := range 4 {
		tally.Add(i, a)
	}
	r := tally.Result()
	Near(t, "probabilities", a.ByTarget[0].Probabilities(), []float64{0.25, 0.75}, 1e-12)
	Near(t, "accuracies", []float64{r.ByTarget[0].Scores[Accuracy], r.ByTarget[1].Scores[Accuracy], r.Scores[Accuracy]}, []float64{0.5, 0.25, 0.375}, 1e-12)
	if _, err := New(d, []int{2, 3}, ""); err == nil || !strings.Contains(err.Error(), `"two"`) {
		t.Error(err)
	}
}

func TestOnlyARareClassThatIsMissedGetsANotice(t *testing.T) {
	names := []string{"inactive", "active"}
	if got := RareNotice(Missed("", names, [][]int{{1200, 3}, {72, 2}}), false, true); !strings.Contains(got, `2 of 74 in the class "active". Settings.Threshold`) {
		t.Error(got)
	}
	if got := slices.Concat(Missed("", names, [][]int{{1200, 3}, {20, 54}}), Missed("", names, [][]int{{90, 3}, {72, 2}}), Missed("", names, [][]int{{9, 0}, {0, 0}})); got != nil {
		t.Error(got)
	}
}

func TestABalancedCalibrationFindsARareClassAndKeepsItsChances(t *testing.T) {
	const graphs, rareEvery = 4000, 20
	random := rand.New(rand.NewPCG(5, 5))
	d := &data.Dataset{ClassNames: []string{"common", "rare"}}
	var all []int
	var outputs [][]float64
	for i := range graphs {
		class := i % rareEvery / (rareEvery - 1)
		signal := random.NormFloat64() + 2*float64(class)
		all, d.Classes = append(all, i), append(d.Classes, class)
		outputs = append(outputs, normalise([]float64{0, 6*signal - 25})) // far too sure, and hardly ever of the rare class
	}
	targets := Must(New(d, all, ""))(t).AsBalanced().On(d)
	var answers []Answer
	for _, own := range outputs {
		answers = append(answers, targets.Answer(own))
	}
	calibrated := targets.Calibrated(all, answers)
	if nine, ten := targets.MayChooseEarly(all[:9*rareEvery]), targets.MayChooseEarly(all[:10*rareEvery]); nine || !ten {
		t.Errorf("choosing early is %v with nine rare graphs, and %v with ten", nine, ten)
	}

	// The classes' signals are normal about 0 and 2, so the true log-odds are 2·signal − 2 − log 19, and the best cut is at 1.
	at := func(signal float64) Answer { return calibrated.Answer(normalise([]float64{0, 6*signal - 25})) }
	Near(t, "the chance midway", at(1).Probabilities()[1:], []float64{1.0 / rareEvery}, 0.15)
	Near(t, "the chance at 2.5", at(2.5).Probabilities()[1:], []float64{1 / (1 + 19*math.Exp(-3))}, 0.15)
	if below, above := at(0.85).Class, at(1.15).Class; below != 0 || above != 1 {
		t.Errorf("the classes beside the best cut are %d and %d", below, above)
	}
}

func TestOneWildFoldDoesNotFlattenTheProbabilities(t *testing.T) {
	random, d := rand.New(rand.NewPCG(3, 4)), &data.Dataset{ClassNames: []string{"no", "yes"}}
	const folds, each = 5, 1000
	var logits []float64
	for i := range folds * each {
		truth := 2 * random.NormFloat64()
		d.Classes = append(d.Classes, 0)
		if random.Float64() < math.Exp(logOdds(truth)[1]) {
			d.Classes[i] = 1
		}
		if i < each { // this fold's network is certain, and knows nothing
			truth = 30 * random.NormFloat64()
		}
		logits = append(logits, truth)
	}
	all := upTo(len(logits))
	targets := Must(New(d, all, ""))(t).On(d)
	var answers []Answer
	for _, logit := range logits {
		answers = append(answers, targets.Answer(logOdds(logit)))
	}
	pooled := targets.Calibrated(all, answers).Calibration.Temperature
	across := targets.CalibratedAcross(slices.Collect(slices.Chunk(all, each)), answers).Calibration.Temperature
	if pooled < 10 || math.Abs(across-1) > 0.2 {
		t.Errorf("the temperature is %v over all graphs and %v over the folds, and the true one is 1", pooled, across)
	}
}
