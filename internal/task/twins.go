package task

import (
	"fmt"

	"github.com/grwnn/grwnn/data"
)

// TwinsNotice says how many of the folds' test graphs a model could merely remember. It is "" if there are none,
// or if the user has asked for such folds.
func TwinsNotice(d *data.Dataset, folds ...data.Fold) string {
	if d.SplitTwins {
		return ""
	}
	twins, tested := d.Twins(folds...), 0
	if twins == 0 {
		return ""
	}
	for _, fold := range folds {
		tested += len(fold.Test)
	}
	remedy := `ReadOptions.Group = "graph" gives folds that keep twins together.`
	return fmt.Sprintf("%d of the %d test graphs have an identical twin in another fold, which the model trains or validates on, "+
		"so the score may flatter it. %s", twins, tested, remedy)
}
