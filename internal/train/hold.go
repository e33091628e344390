package train

import "context"

type holding struct{}

// Hold returns a context under which a finished training keeps its checkpoint until release is called,
// because its result is not safe yet. The trainings must run one after another.
func Hold(ctx context.Context) (held context.Context, release func()) {
	var removals []func()
	release = func() {
		for _, remove := range removals {
			OnceSafe(ctx, remove)
		}
	}
	return context.WithValue(ctx, holding{}, &removals), release
}

// OnceSafe calls remove now, or when the context's Hold is released.
func OnceSafe(ctx context.Context, remove func()) {
	if removals, held := ctx.Value(holding{}).(*[]func()); held {
		*removals = append(*removals, remove)
	} else {
		remove()
	}
}
