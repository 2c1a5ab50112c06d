#!/usr/bin/env bash
# Plants includes in a small tree. includes.sh must report exactly those that point the wrong way.
set -euo pipefail
check=$(realpath "$(dirname "$0")/includes.sh")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"
mkdir -p include kernels/{abi,gemm} host tools bench bindings
touch kernels/abi/abi.h kernels/gemm/cpu.cl

plant() { mkdir -p "$(dirname "$1")" && echo "#include \"$2\"" >"$1"; }

plant host/ops/gemm/api.cpp host/runtime/call.hpp
plant host/ops/gemm/plan_cpu.cpp host/ops/copy/plan.hpp
plant host/plan/sweep.hpp abi/abi.h
bash "$check" .

while read -r file target; do
  plant "$file" "$target"
  if report=$(bash "$check" .) || [[ $report != "$file:1 may not include"* ]]; then
    echo "the check missed that $file includes $target" && exit 1
  fi
  rm "$file"
done <<'END'
include/cltile/view.hpp host/core/checks.hpp
kernels/common/matrix.cl gemm/cpu.cl
host/plan/target.cpp host/runtime/opencl.hpp
host/plan/tuning.cpp ../runtime/opencl.hpp
host/ops/gemm/plan.cpp host/runtime/call.hpp
host/fallback/route.hpp host/ops/gemm/self_test.hpp
host/ops/warm_up.cpp host/internals.hpp
host/unlisted/file.cpp host/plan/target.hpp
tools/command/main.cpp tests/support/errors.hpp
bindings/blas/settings.cpp host/runtime/text.hpp
END
