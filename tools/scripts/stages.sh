# shellcheck shell=bash disable=SC2034,SC2154
# The stages of tools/test, which sets $all, $strict, $suites, $stage and $results.

everyday_stages=(main blas install docs local local-64 subgroup-8 subgroup-16 subgroup-tiles
  clblast emulated rusticl oclgrind gpu-code)
thorough_stages=(rusticl-accuracy subproject asan tsan)
slow_stages=(archive run static scalapack)

stage_main() {
  if [[ ! ${CLTILE_TEST_MATRICES-} ]]; then
    say "CLTILE_TEST_MATRICES is not set, so no folder of real matrices is inverted"
    left_out='*RealMatrices*'
  fi
  select_tests '*'
  if ((${#suites[@]})); then
    run_suites test
  else
    prepare test all
    run_ctest test --label-exclude ^stage:
  fi
}

stage_blas() { labelled test_blas; }
stage_install() { labelled cltile cltile_blas cltile_command; }
stage_docs() { labelled cltile cltile_command; }
stage_archive() { labelled cltile_command cltile_benchmarks test_benchmark; }
stage_subproject() { labelled; }
stage_run() { labelled; }
stage_static() { labelled; }
stage_scalapack() {
  require "${mpi_packages[@]}"
  labelled cltile_blas
}

stage_local() {
  use_runtime pocl
  CLTILE_KERNELS=local rerun test float,complex-double
}
stage_local_64() {
  use_runtime pocl
  CLTILE_KERNELS=local POCL_MAX_WORK_GROUP_SIZE=64 rerun test float
}
stage_subgroup_8() {
  use_runtime intel
  CLTILE_KERNELS=subgroup rerun test float,complex-double
}
stage_subgroup_16() {
  use_runtime intel
  few_suites core
  CLTILE_KERNELS=subgroup CLTILE_TUNING=$root/tests/gpu/subgroup-16.json rerun test float,half
}
stage_subgroup_tiles() {
  use_runtime intel
  suites=(gpu)
  select_tests '*'
  $all || export CLTILE_TEST_TYPES=${CLTILE_TEST_TYPES:-float}
  run_suites test
}
stage_oclgrind() { labelled test_oclgrind; }
stage_gpu_code() { labelled list_kernels; }
stage_clblast() { CLTILE_KERNELS=clblast rerun test float,half; }
stage_emulated() { CLTILE_EMULATE_DOUBLE=1 rerun test double; }
stage_rusticl() {
  use_runtime rusticl
  # One kernel in complex double can take it over a minute to build. The emulated stage has those.
  if $all; then export CLTILE_TEST_TYPES=${CLTILE_TEST_TYPES:-float,double,complex-float,half}; fi
  rerun test float
}
stage_rusticl_accuracy() {
  use_runtime rusticl
  suites=(precision)
  select_tests '*EmulatedPart*:Accuracy.*:Probe.*:*HonestReport*:*EmulatedProduct*/double'
  CLTILE_TEST_TYPES=float,double run_suites test
}

stage_asan() {
  use_runtime pocl
  export LSAN_OPTIONS="suppressions='$root/tests/support/leaks.supp'" UBSAN_OPTIONS=print_stacktrace=1
  # GCC 12's leak check now and then misjudges a library's thread-local block, and crashes.
  export ASAN_OPTIONS=intercept_tls_get_addr=0
  few_suites core guest invert svd
  rerun asan float
}
stage_tsan() {
  use_runtime pocl
  few_suites guest inspect
  rerun tsan float
}

# labelled [TARGET...]: the tests that have the CTest label stage:NAME.
labelled() {
  prepare test "$@"
  run_ctest test --label-regex "^stage:$stage\$"
}

# few_suites NAME...: short of --all or --suite, the stage takes only these.
few_suites() {
  if ! $all && ((${#suites[@]} == 0)); then suites=("$@"); fi
}

# rerun PRESET TYPES: the correctness suites, which are those with an Edge test. Short of --all,
# only the Edge tests run, and only for TYPES.
rerun() {
  ((${#suites[@]})) || mapfile -t suites < <(
    cd "$root/tests" && grep -lE '^TEST.*(Edge, |, Edge)' -- */*.cpp | cut -d/ -f1 | uniq
  )
  if $all; then select_tests '*'; else select_tests '*Edge*'; fi
  $all || export CLTILE_TEST_TYPES=${CLTILE_TEST_TYPES:-$2}
  run_suites "$1"
}

# select_tests PATTERN: a GoogleTest filter, less $left_out and, short of --all, the slow tests.
select_tests() {
  export GTEST_FILTER=$1-${left_out-}
  $all || GTEST_FILTER+=':*Slow*'
}

# run_suites PRESET
run_suites() {
  prepare "$1" "${suites[@]/#/test_}"
  run_ctest "$1" --tests-regex "^($(IFS='|' && echo "${suites[*]}"))\$"
}

# prepare PRESET [TARGET...]
prepare() {
  configure "$1" -DCLTILE_WARNINGS_AS_ERRORS="$strict"
  if (($# > 1)); then build "$@"; fi
}

# run_ctest PRESET [CTEST OPTION...]
run_ctest() {
  local report=$root/build-$1/$stage.xml whole_output=100000000 minutes=15 status=0
  if $all; then minutes=90; fi
  rm -f "$report"
  LD_PRELOAD=${preload:-${LD_PRELOAD-}} ctest --test-dir "$root/build-$1" --parallel "$jobs" --timeout $((minutes * 60)) \
    --output-on-failure --no-label-summary --output-junit "$report" \
    --test-output-size-passed $whole_output --test-output-size-failed $whole_output "${@:2}" ||
    status=$?
  awk -v stage="$stage" -f "$root/tools/scripts/outcomes.awk" "$report" >>"$results"
  return $status
}

record() { echo "$1 $stage: $2" >>"$results"; }

source "$root/tools/scripts/runtimes.sh"
