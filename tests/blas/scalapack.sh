#!/usr/bin/env bash
# scalapack.sh LIBRARY: an unchanged ScaLAPACK multiplies on the preloaded drop-in, with two ranks
# on this machine, each on its own device.
source "$SOURCE/tests/support/script.sh"

command -v mpiexec.mpich >/dev/null || skip "MPICH is not installed"
[[ $(cc -print-file-name=libscalapack-mpich.so) == /* ]] || skip "ScaLAPACK is not installed"
cc -std=c99 -Wall -Wextra -Werror "$SOURCE/tests/blas/pdgemm.c" -lscalapack-mpich -o pdgemm

# PoCL offers two devices, and the ranks talk through shared memory and the loopback address only.
unset CLTILE_DEVICE
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_DEVICES='basic basic' UCX_TLS=self,sm
CLTILE_LOG=1 mpiexec.mpich -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -n 2 \
  -errfile-pattern log.%r env LD_PRELOAD="$1" ./pdgemm | tee output

for rank in 0 1; do
  grep -q "^rank $rank: [1-9][0-9]* elements, 0 wrong$" output || fail "rank $rank's part is wrong"
  grep "local rank $rank uses device $rank$" log.$rank || fail "rank $rank said: $(cat log.$rank)"
  grep -m1 '^cltile: .* gemm(' log.$rank || fail "rank $rank did not multiply on its device"
done
