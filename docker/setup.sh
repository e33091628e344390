#!/bin/sh
# Installs the command and all that notebooks need, and makes the folder for the user's work.
# Run from the repository's root, with $GOPATH/bin on the PATH.
set -eu

go install ./cmd/grwnn
grwnn setup

mkdir -p "$HOME/work/notebooks" "$HOME/work/records" "$HOME/work/data"
ln -s "$HOME/work/records" "$HOME/work/data" "$HOME/.cache/grwnn"
