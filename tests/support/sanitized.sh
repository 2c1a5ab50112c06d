#!/usr/bin/env bash
# sanitized.sh PRESET WARNINGS_AS_ERRORS PROGRAM ARGUMENT...: builds it with that preset, and runs it.
set -euo pipefail
folder=$BUILD/$1
cmake -S "$SOURCE" -B "$folder" --preset "$1" -DCLTILE_WARNINGS_AS_ERRORS="$2" --log-level=WARNING
cmake --build "$folder" --target "$3"
exec "$folder/bin/$3" "${@:4}"
