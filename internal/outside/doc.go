// Package outside holds the tests that see the project as its users do.
//
// Those of the docs check their links, their paths and their Go. Those with the tag install write an
// architecture in another module, which selects other releases of GoMLX and go-xla than this one.
package outside
