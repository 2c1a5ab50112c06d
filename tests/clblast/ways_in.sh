#!/usr/bin/env bash
# ways_in.sh FOLDER: a program's calls reach the drop-in in that folder in every way, and neither a
# refused call nor cltile's own fallback comes back to it.
source "$SOURCE/tests/support/script.sh"
libraries=$1
by_name=$libraries/cltile/clblast

# check NAME=VALUE... PROGRAM
check() {
  for kernels in automatic clblast; do
    expect_output '-1017, 0, 0: 14 20 30 44' env CLTILE_LOG=1 CLTILE_KERNELS=$kernels "$@" 2>log
    [[ $(grep -c 'Gemm goes to CLBlast: a size is 0' log) == 1 && $(grep -c '^cltile: #.* gemm(' log) == 1 ]] ||
      fail "each call of $* should arrive once, but the log has: $(cat log)"
  done
  grep -q 'clblast family' log || fail "$* did not use the fallback"
}

build() { cc "$SOURCE/tests/clblast/client.c" -o "$@" -lOpenCL -ldl; }
build plain -lclblast
build linked_first -L"$libraries" -lcltile_clblast -lclblast
build loading -DLOAD='"libclblast.so"'
build loading_by_path -DLOAD="\"$by_name/libclblast.so\"" -Wl,--no-as-needed -lclblast

check LD_PRELOAD="$libraries/libcltile_clblast.so" ./plain
check LD_LIBRARY_PATH="$libraries" ./linked_first
check LD_LIBRARY_PATH="$by_name" ./loading
check ./loading_by_path # which has CLBlast itself already
