#!/usr/bin/env bash
# pygpu.sh FOLDER: pygpu's BLAS tests, which load CLBlast by name, on the drop-in in that folder.
source "$SOURCE/tests/support/script.sh"
python=/usr/bin/python3

$python -c 'import pygpu, pytest, scipy' || skip "this needs python3-pygpu, -pytest and -scipy"
# The tests draw unseeded numbers, and allow only a few roundings.
printf 'import numpy\nnumpy.random.seed(1)\n' >seeded.py
DEVICE=opencl0:0 LD_LIBRARY_PATH=$1/cltile/clblast CLTILE_LOG=1 \
  $python -m pytest -p seeded -p no:cacheprovider --capture=sys --pyargs pygpu.tests.test_blas \
  >report 2>log || fail "$(cat report)"
tail -n 1 report
! grep -q skipped report || fail "$(cat report)"

! grep cltile_clblast log || fail "cltile did not take these calls"
for call in 'gemm(a: 1×1337 ' 'gemm(a: 100×128 ' 'gemm(a: 48×32 ' 'rank1_update(a: 64×64 '; do
  grep -cF "$call" log || fail "the log has no $call"
done
