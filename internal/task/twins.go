package task

import (
	"fmt"

	"github.com/grwnn/grwnn/data"
)

// TwinsNotice says how many of the folds' test graphs a model could merely remember. It is "" if there are none.
func TwinsNotice(d *data.Dataset, folds ...data.Fold) string {
	twins, tested := d.Twins(folds...), 0
	if twins == 0 {
		return ""
	}
	for _, fold := range folds {
		tested += len(fold.Test)
	}
	remedy := "--group graph keeps twins together."
	if len(d.Groups) > 0 {
		remedy = "--group graph keeps twins together, and --group COLUMN,graph a column's groups too."
	}
	return fmt.Sprintf("%d of the %d test graphs have an identical twin in another fold, which the model trains or validates on, "+
		"so the score may flatter it. %s", twins, tested, remedy)
}
