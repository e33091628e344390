package sweep

import (
	"fmt"
	"sync"
	"time"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/worker"
)

// epochCost guesses an epoch's time, in no unit. It only orders runs and weighs progress.
func epochCost(s grwnn.Settings) float64 { return float64(100 + s.HiddenGraphs*s.HiddenVertices) }

// cost is that of a whole run.
func cost(s grwnn.Settings) float64 {
	return epochCost(s) * float64(max(1, s.Epochs)*max(1, s.Ensemble))
}

// progress tells the user how far a sweep is.
type progress struct {
	dataset string
	show    func(line string, done float64)
	start   time.Time

	mutex          sync.Mutex
	finished, runs int
	done, work     float64 // in units of cost
}

func newProgress(dataset string, runs []Run, show func(string, float64)) *progress {
	p := &progress{dataset: dataset, show: show, start: time.Now(), runs: len(runs)}
	for _, run := range runs {
		p.work += cost(run.Settings)
	}
	return p
}

// follow returns what a run calls after each epoch, and at its end.
func (p *progress) follow(s grwnn.Settings) (watch worker.Watch, finish func()) {
	epoch := epochCost(s)
	left := cost(s) // some is left at the end, if the run stops early or has no epochs
	watch = func(done, resumed int) {
		if firstAfterCheckpoint := resumed > 0 && done == resumed+1; firstAfterCheckpoint {
			held := float64(resumed) * epoch
			left -= held
			p.spare(held)
		}
		left -= epoch
		p.advance(epoch, 0)
	}
	return watch, func() { p.advance(left, 1) }
}

// spare leaves work that a checkpoint held out of the estimate of the time left.
func (p *progress) spare(work float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.work -= work
}

func (p *progress) advance(work float64, runs int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += work
	p.finished += runs
	if p.show == nil {
		return
	}
	fraction := min(p.done/p.work, 0.999)
	if p.finished == p.runs {
		fraction = 1
	}
	elapsed := time.Since(p.start)
	line := fmt.Sprintf("%s: %d of %d runs finished, %d%% of the work, %v", p.dataset, p.finished, p.runs, int(100*fraction), elapsed.Round(time.Second))
	if fraction > 0.05 && fraction < 1 {
		left := time.Duration(float64(elapsed) * (1 - fraction) / fraction)
		line += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	p.show(line, fraction)
}
