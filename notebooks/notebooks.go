// Package notebooks is the home of the Jupyter notebooks, and of the tests that execute them.
// `grwnn lab` opens them.
package notebooks
