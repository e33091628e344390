#!/bin/bash
# Makes the most of a short time on a machine with an NVIDIA GPU: see docs/backends.md.
#
#   card.sh GRWNN OUT [BASELINE…]
#
# GRWNN is the command, and OUT the folder for all results. BASELINE is a command that trains one fold of
# ENZYMES for 300 epochs, and is given --fold and its number. A second call skips what the first finished.
set -uo pipefail
if [ $# -lt 2 ]; then
  echo "usage: card.sh GRWNN OUT [BASELINE…]" >&2
  exit 2
fi
grwnn="$1" out="$2"
shift 2
mkdir -p "$out" || exit
deadline=$((60 * ${MINUTES:-25}))
export GOMLX_BACKEND="${GOMLX_BACKEND:-xla:cuda}" # so that a GPU that fails is an error
export GRWNN_CACHE="${GRWNN_CACHE:-$HOME/.cache/grwnn}"
trap 'cp -r "$GRWNN_CACHE/records" "$out" 2>/dev/null' EXIT

# step NAME COMMAND… keeps a command's output in NAME.txt and its seconds in NAME.seconds.
step() {
  local name="$1" start=$SECONDS
  shift
  [ -e "$out/$name.seconds" ] && return
  echo "== $name"
  timeout "$((deadline > SECONDS ? deadline - SECONDS : 1))" "$@" >"$out/$name.txt" 2>"$out/$name.log"
  case $? in
  0) echo $((SECONDS - start)) >"$out/$name.seconds" ;;
  124) echo "The time is up. Call it again to go on." && exit ;;
  *) tail -n 5 "$out/$name.txt" "$out/$name.log" && return 1 ;;
  esac
}

# Nothing that a faulty backend measures is worth keeping.
step check "$grwnn" doctor --check || exit
step bench "$grwnn" bench MUTAG ENZYMES PROTEINS NCI1 IMDB-BINARY --epochs 10 --markdown
step sweep "$grwnn" cv ENZYMES --fresh
if [ $# -gt 0 ]; then
  for fold in $(seq 0 9); do
    step "baseline$fold" "$@" --fold "$fold"
  done
  echo "Ten folds took $(cat "$out/sweep.seconds") s, and $(cat "$out"/baseline*.seconds | awk '{s += $1} END {print s}') s in the baseline."
fi

# The runs that cost a CPU most, in the order of their worth.
step figure2-counts "$grwnn" reproduce figure2 --level standard --counts "$(seq -s, 5 5 100)" --sizes 5 --out "$out"
for size in $(seq 15 5 100); do
  step "figure2-size$size" "$grwnn" reproduce figure2 --level standard --counts 5 --sizes "$size" --folds 10 --out "$out"
done
step table1 "$grwnn" reproduce table1 --level paper --models grwnn --datasets PROTEINS,NCI1,IMDB-BINARY --out "$out"
