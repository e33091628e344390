// Package results embeds the measured runs that the exhibits are drawn from.
// Package experiment reads them; docs/reproducing.md says how they are made.
package results

import "embed"

// Files holds one file for each dataset and model, such as ENZYMES/grwnn.jsonl.gz. It is gzipped,
// and has one line of JSON for each run.
//
//go:embed */*.jsonl.gz
var Files embed.FS
