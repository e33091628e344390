#!/bin/sh
# Builds the release archive of the last commit, for this platform, in the folder $1 or dist.
# It holds the source, which notebook cells are compiled against, and the command as bin/grwnn.
set -eu
export GOTOOLCHAIN=go1.27.3
mkdir -p "${1:-dist}"
out="$(cd "${1:-dist}" && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

git clone --quiet "$(dirname "$0")" "$work/source"
cd "$work/source"
# The experiment lets the pure-Go backend use vector instructions, which more than doubles its speed.
GOEXPERIMENT=simd go build -trimpath -o "$work/grwnn" ./cmd/grwnn
name="grwnn-$(git describe --tags --always)-$(go env GOOS)-$(go env GOARCH)"
git archive --output "$out/$name.tar.gz" --prefix "$name/bin/" --add-file "$work/grwnn" --prefix "$name/" HEAD
echo "$out/$name.tar.gz"
