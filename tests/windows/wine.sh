# shellcheck shell=bash
# How a test under Wine starts.
source "$SOURCE/tests/support/script.sh"
source "$SOURCE/tools/scripts/wine.sh"

windows=$BUILD/windows
for tool in wine x86_64-w64-mingw32-g++-posix; do
  command -v $tool >/dev/null || skip "there is no $tool"
done
start_wine "$windows/wine"
