# shellcheck shell=bash disable=SC2034
# What tools/run, tools/test and tools/lint share. Progress goes to standard error.

root=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Tools that no system package provides are installed here.
toolbox=$root/build-tools
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
die() {
  say "$@"
  exit 1
}
have() { command -v "$1" >/dev/null; }

# attempt FUNCTION: sets $status instead of stopping. Under `if`, bash would run on past a failure.
attempt() {
  set +e
  (
    set -e
    "$1"
  )
  status=$?
  set -e
}

# one_at_a_time LOCK COMMAND...: for scripts that run side by side, as in a pipeline.
one_at_a_time() (
  mkdir -p "$toolbox"
  exec 9>"$toolbox/$1.lock"
  if have flock; then flock 9; fi
  "${@:2}" </dev/null 9>&-
)

# configure PRESET [CMAKE OPTION...]
configure() {
  cmake -S "$root" --preset "$@" --log-level=WARNING >/dev/null ||
    die "cannot configure the build. $(unchecked_packages)"
}

# build PRESET TARGET...: silent when there is nothing to do.
build() {
  cmake --build "$root/build-$1" --parallel "$jobs" --target "${@:2}" |
    sed -e '/Re-checking globbed directories/d' -e '/no work to do/d' >&2
}

source "$root/tools/scripts/packages.sh"
