#!/usr/bin/env bash
# check.sh CHECK: one check of tools/check-gpu-code. It takes a subset, unless CLTILE_TEST_ALL is 1
# or OCLOC names another compiler.
set -euo pipefail
options=(--build "$BUILD")
if [[ ${CLTILE_TEST_ALL-} != 1 && ! ${OCLOC-} ]]; then
  case $1 in
    # Every float kernel for one target of each maker, and gemm's tiles for all.
    spills) options+=(--only '^(tgllp|sm_90) +float| float +gemm/local.cl| float +gemm/subgroup.*K=0.*K=1|^dg2.*engine.*K=0.*K=1') ;;
    planted-spill) options+=(--target skl --target sm_90) ;;
    mads) options+=(--target skl --target tgllp) ;;
  esac
fi
exec "$SOURCE/tools/check-gpu-code" "$1" "${options[@]}"
