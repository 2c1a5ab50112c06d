#!/usr/bin/env bash
# Runs the kernels under Oclgrind, which must report nothing, and then planted faults, which it must
# report. Oclgrind exits with 0 either way, so its log decides.
set -euo pipefail
if ! command -v oclgrind >/dev/null; then
  echo "skipped: oclgrind is not installed"
  exit 77
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT

simulate() {
  env -u CLTILE_DEVICE CLTILE_NO_CACHE=1 oclgrind --data-races --max-errors 5 --log "$log" \
    --local-mem-size 65536 "${@:2}" "$BUILD/bin/test_oclgrind" --gtest_filter="$1"
}

expect_silence() {
  simulate "$@"
  if [[ -s $log ]]; then
    cat "$log"
    exit 1
  fi
}

expect_report() {
  simulate "Planted.$1"
  grep -q "$2" "$log" || { echo "Oclgrind missed the planted fault $1" && exit 1; }
}

# Oclgrind 21.10 takes a true lane of a vector comparison as 255, which spoils the optimiser's uses
# of it. Inlining without the optimiser leaves an intrinsic that Oclgrind lacks.
cpu_solvers='*SimulatedSolver.*/cpu_*'
expect_silence "-Planted.*:$cpu_solvers"
expect_silence "$cpu_solvers" --build-options '-cl-opt-disable -Dalways_inline=noinline'
expect_report MissingBarrier 'data race'
expect_report MissingEdgeCheck 'Invalid read'
