package train

import "context"

type afresh struct{}

// Afresh marks a context, so that the trainings under it ignore their checkpoints.
func Afresh(ctx context.Context) context.Context { return context.WithValue(ctx, afresh{}, true) }

// IsAfresh reports whether the context has that mark.
func IsAfresh(ctx context.Context) bool { return ctx.Value(afresh{}) != nil }
