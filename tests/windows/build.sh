#!/usr/bin/env bash
# build.sh WARNINGS_AS_ERRORS: builds everything for Windows, and packs the zip that users get.
source "$SOURCE/tests/windows/wine.sh"

"$SOURCE/tools/windows-libraries" --tests
cmake -S "$SOURCE" -B "$windows" --preset windows-test -DCLTILE_WARNINGS_AS_ERRORS="$1" \
  --log-level=WARNING
cmake --build "$windows"
rm -f "$windows"/*.zip
cpack --config "$windows/CPackConfig.cmake" -B "$windows"
