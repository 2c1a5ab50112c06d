#!/usr/bin/env bash
# netlib.sh LIBRARY s|d|c|z FOLDER: Netlib's Fortran and CBLAS testers, with their own data and
# error exits, on the preloaded drop-in. FOLDER holds them and the reference BLAS.
source "$SOURCE/tests/support/script.sh"
library=$1 letter=$2 testers=$3

[[ -x $testers/xblat3s ]] || skip "Netlib's testers (libblas-test) are not in $testers"

run() { LD_LIBRARY_PATH=$testers LD_PRELOAD=$library "$testers/$1" <input; }

# check TESTER INPUT VERDICTS ROUTINE...: there must be that many PASSED lines for each routine.
check() {
  local tester=$1 verdicts=$3 names
  names=$(IFS='|' && echo "${*:4}")
  sed -E "/PUT F FOR NO TEST/{/^(cblas_)?$letter($names) /I!s/ T / F /}" "$testers/$2" >input

  # Were the reference BLAS answering in place of the drop-in, it would not need a device.
  ! CLTILE_DEVICE='no such device' run "$tester" &>refusal || fail "$tester ran without a device"
  grep -q '^cltile_blas: .*no device matches' refusal || fail "$tester said: $(cat refusal)"

  run "$tester" >report
  if [[ -f ${2%.in}.out ]]; then mv "${2%.in}.out" report; fi
  grep -v 'NOT TESTED' report | grep .
  ! grep -qE 'FAIL|SUSPECT|FATAL|\*\*\*' report || fail "$tester found a fault"
  (($(grep -c PASSED report) == verdicts * ($# - 3))) || fail "$tester left out a verdict"
}

updates=(ger syr) products=(gemm syrk)
if [[ $letter == [cz] ]]; then updates=(geru gerc her) products+=(herk); fi
check "xblat2$letter" "${letter}blat2.in" 2 "${updates[@]}"
check "xblat3$letter" "${letter}blat3.in" 2 "${products[@]}"
check "x${letter}cblat2" "${letter}in2" 3 "${updates[@]}"
check "x${letter}cblat3" "${letter}in3" 3 "${products[@]}"
