// Package results embeds the measured runs that the exhibits are drawn from.
// Package experiment reads them; docs/reproducing.md says how they are made.
package results

import "embed"

// Files holds one gzipped JSON record for each run, named by its key.
//
//go:embed *.json.gz
var Files embed.FS
