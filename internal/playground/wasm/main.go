//go:build js && wasm

// Command wasm offers package engine to the playground's page, as functions of the global object
// "engine" that take an example and return their result in JSON.
package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/grwnn/grwnn/internal/playground/engine"
)

// offer wraps a function for JavaScript. A fault comes back as an Error in place of the JSON.
func offer[Result any](f func(engine.Example) Result) js.Func {
	return js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		var example engine.Example
		if err := json.Unmarshal([]byte(arguments[0].String()), &example); err != nil {
			return js.Global().Get("Error").New(err.Error())
		}
		result, err := json.Marshal(f(example))
		if err != nil {
			return js.Global().Get("Error").New(err.Error())
		}
		return string(result)
	})
}

func main() {
	js.Global().Set("engine", map[string]any{
		"compute":       offer(engine.Compute),
		"compare":       offer(engine.Compare),
		"learn":         offer(engine.Learn),
		"cell":          offer(func(e engine.Example) string { return engine.Cell(e, false) }),
		"cellWithRival": offer(func(e engine.Example) string { return engine.Cell(e, true) }),
	})
	select {} // the functions last only as long as the program
}
