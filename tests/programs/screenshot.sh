#!/usr/bin/env bash
# screenshot.sh OUT.xwd COMMAND... saves the screen once the command's picture has settled.
set -euo pipefail
out=$1
shift

"$@" &
viewer=$!
trap 'kill "$viewer"' EXIT
previous=
for _ in $(seq 240); do
    sleep 0.25
    kill -0 "$viewer"
    xwd -root -silent -out "$out"
    current=$(cksum <"$out")
    # An empty window has few colours; a drawn model has many.
    colors=$(tail -c +4000 "$out" | od -An -v -tx4 -w4 | sort -u | wc -l)
    if [[ $current == "$previous" && $colors -gt 8 ]]; then
        exit 0
    fi
    previous=$current
done
exit 1
