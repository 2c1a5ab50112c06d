#!/usr/bin/env bash
# startup.sh BIN [RUNS]: the best times to a first float gemm, in new processes with the driver's
# own cache off. BIN is the folder with cltile and cltile_benchmarks.
set -euo pipefail
bin=${1:?name the folder with cltile and cltile_benchmarks}
runs=${2:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$bin/cltile" compile --operation gemm --type float -o "$work/bundle" 2>/dev/null
export LC_ALL=C POCL_KERNEL_CACHE=0 CUDA_CACHE_DISABLE=1 NEO_CACHE_PERSISTENT=0
export MESA_SHADER_CACHE_DISABLE=true CLTILE_NO_CACHE=0

# measure LABEL PEER [VARIABLE=VALUE...]: each run has an empty cache unless a variable names one.
measure() {
  local run start call
  for ((run = 0; run < runs; ++run)); do
    start=$EPOCHREALTIME
    call=$(env CLTILE_CACHE_DIR="$work/$1-$run" "${@:3}" "$bin/cltile_benchmarks" \
      --first-call "$2" --kind cold --operation gemm --type float)
    echo "$call $start $EPOCHREALTIME"
  done | awk -v label="$1" '
    NR == 1 || $1 < call { call = $1 }
    NR == 1 || $3 - $2 < whole { whole = $3 - $2 }
    END { if (NR > 0) printf "%-24s%10.3f s%13.3f s\n", label, call, whole }'
}

printf '%36s%15s\n' 'first call' 'whole process'
measure CLBlast CLBlast
measure 'source, cache off' cltile CLTILE_NO_CACHE=1
measure source cltile
measure cache cltile CLTILE_CACHE_DIR="$work/source-0" CLTILE_NO_COMPILE=1
measure bundle cltile CLTILE_BUNDLE="$work/bundle" CLTILE_NO_COMPILE=1
