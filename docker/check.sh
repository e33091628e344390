#!/bin/bash
# Builds the CPU image with no registry and no daemon, starts it, and runs the start notebook inside.
# Run it as root from the repository's root. It needs Go, debootstrap, buildah and a free port 8888.
set -euo pipefail
work="$(mktemp -d)"
buildah() { command buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs "$@"; }
trap 'buildah rm --all >/dev/null; rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot GOTOOLCHAIN=go1.27.3

echo "== a base image like golang's: Debian, a C compiler, Go, and this machine's certificates"
debootstrap --variant=minbase --include=ca-certificates,curl,gcc,libc6-dev bookworm "$work/base" >"$work/log"
cp -rL "$(go env GOROOT)" "$work/base/usr/local/go"
cp -r /usr/local/share/ca-certificates "$work/base/usr/local/share"
cp /etc/ssl/certs/ca-certificates.crt "$work/base/etc/ssl/certs"
echo 'Acquire::Check-Valid-Until "false";' >"$work/base/etc/apt/apt.conf.d/99mirror" # a mirror's lists may be old
base="$(buildah from scratch)"
buildah add --quiet "$base" "$work/base" /
buildah config --env PATH=/usr/local/go/bin:/usr/sbin:/usr/bin --env PIP_CERT=/etc/ssl/certs/ca-certificates.crt "$base"
buildah commit --quiet --rm "$base" base

echo "== the image"
buildah build --file docker/Dockerfile --target cpu --build-arg BASE=localhost/base --tag grwnn .

echo "== JupyterLab and the start notebook, in a container"
container="$(buildah from localhost/grwnn)"
read -ra start <<<"$(buildah inspect --format '{{range .OCIv1.Config.Cmd}}{{.}} {{end}}' localhost/grwnn)"
buildah run "$container" -- bash -s -- "${start[@]}" <<'INSIDE'
set -euo pipefail
JUPYTER_TOKEN="$RANDOM$RANDOM$RANDOM"
export JUPYTER_TOKEN
"$@" >~/lab.log 2>&1 </dev/null &
trap 'kill $!' EXIT
curl --fail --silent --show-error --retry 60 --retry-delay 1 --retry-connrefused --output /dev/null \
  --header "Authorization: token $JUPYTER_TOKEN" http://127.0.0.1:8888/api/contents/00-start.ipynb

# Setup runs each notebook that has no mark, and fails if a cell does. The oldest mark is the start page's.
rm "$(ls -t ~/.cache/grwnn/programs/warmed-* | tail -n 1)"
grwnn setup </dev/null 2>&1 | tee ~/setup.log
grep --quiet 00-start.ipynb ~/setup.log
INSIDE
echo "The image works."
