// Package outside holds the tests that see the project as its users' modules do: that the released API
// still holds, that an architecture can be written elsewhere, and that an epoch is no slower than it was.
// They build other programs, so they need the tag install.
//
// The file testdata/api.gz describes the API of the last release. After a release, write it anew with
//
//	apidiff -m -w api github.com/grwnn/grwnn && gzip -9 -n api
package outside
