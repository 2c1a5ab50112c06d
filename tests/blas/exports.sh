#!/usr/bin/env bash
# exports.sh LIBRARY: a preloaded drop-in must replace its own routines and nothing else.
source "$SOURCE/tests/support/script.sh"

for routine in {s,d,c,z}{gemm,syrk} {s,d}{ger,syr} {c,z}{geru,gerc,her,herk}; do
  printf '%s\n' "${routine}_" "cblas_$routine"
done | sort >expected
nm --dynamic --defined-only --just-symbols "$1" | sort | diff expected -
