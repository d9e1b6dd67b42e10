#!/usr/bin/env bash
# on-display.sh [--size WxH] COMMAND...: runs it under an X server of its own. The server picks its number, so runs do not race.
set -euo pipefail
size=2800x1800
if [[ $1 == --size ]]; then
    size=$2
    shift 2
fi
coproc server { exec Xvfb -displayfd 1 -screen 0 "${size}x24" -nolisten tcp -noreset 2>/dev/null; }
# shellcheck disable=SC2154 # set by coproc
trap 'kill "$server_PID"' EXIT
read -r -u "${server[0]}" number
DISPLAY=:$number QT_QPA_PLATFORM=xcb "$@"
