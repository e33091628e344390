#!/usr/bin/env bash
# Times an epoch of grwnn beside the same model in PyTorch and in JAX: see docs/performance.md.
#
#   peers/compare.sh [--rounds N] [DATASET…]
#
# The first call installs both into the cache, which takes several gigabytes. PyTorch needs a C++ compiler.
set -euo pipefail
peers="$(cd "$(dirname "$0")" && pwd)"
tools="${GRWNN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/grwnn}/tools/peers"

if ! cmp --silent "$peers/requirements.txt" "$tools/installed.txt"; then
  python3 -m venv --clear "$tools"
  "$tools/bin/pip" install --quiet --no-cache-dir --no-compile --requirement "$peers/requirements.txt"
  cp "$peers/requirements.txt" "$tools/installed.txt"
fi
go -C "$peers/.." build -o "$tools/grwnn" ./cmd/grwnn
GOMLX_BACKEND=xla:cpu JAX_PLATFORMS=cpu exec "$tools/bin/python" -B "$peers/compare.py" --grwnn "$tools/grwnn" "$@"
