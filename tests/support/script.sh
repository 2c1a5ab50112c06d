# shellcheck shell=bash
# How a script test starts: in an empty folder outside the checkout, with its own cltile cache.
# CTest gives it $SOURCE, $BUILD and $LIBDIR.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CLTILE_NO_CACHE=1 CLTILE_CACHE_DIR=$work/cache XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data

fail() {
  echo "FAILED: $*"
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

# expect_output TEXT COMMAND...: the command must succeed, and print exactly this.
expect_output() {
  local output
  output=$("${@:2}")
  [[ $output == "$1" ]] || fail "$2 printed"$'\n'"$output"$'\n'"instead of"$'\n'"$1"
}
