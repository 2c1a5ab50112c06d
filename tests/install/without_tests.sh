#!/usr/bin/env bash
# With BUILD_TESTING off, nothing that only the tests and benchmarks need is looked for.
source "$SOURCE/tests/support/script.sh"

hidden=(-DCMAKE_DISABLE_FIND_PACKAGE_{GTest,benchmark,Python3,BLAS,LAPACK}"=ON")
cmake -S "$SOURCE" -B without "${hidden[@]}" -DBUILD_TESTING=OFF --no-warn-unused-cli
! cmake -S "$SOURCE" -B with "${hidden[@]}" &>/dev/null || fail "hiding the packages had no effect"
