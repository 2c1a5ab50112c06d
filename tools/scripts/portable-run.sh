#!/usr/bin/env bash
# The one command of the archive that tools/pack makes.
set -euo pipefail

usage="Usage: run [OPTION...] [-- BENCHMARK OPTION...]

Runs cltile check, the tests and the benchmarks, and writes their logs and JSON to a folder.

  --out FOLDER          where to write them (cltile-results)
  --device DEVICE       an index or part of a name (the best GPU, else a CPU)
  --steps LIST          some of check,tests,benchmarks
  --suites LIST         only these test programs, such as core,invert
  --filter PATTERN      only these tests, as for --gtest_filter
  --time-limit SECONDS  for the whole run; the benchmarks keep half of it

For the benchmarks' options, see: run -- --help"

refuse() {
  printf 'run: %s\n\n%s\n' "$1" "$usage" >&2
  exit 2
}

here=$(dirname "$(readlink -f "$0")")
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
out=cltile-results
steps=check,tests,benchmarks
suites=()
limit=0
while (($#)); do
  case $1 in
    --) shift && break ;;
    -h | --help) echo "$usage" && exit ;;
    --out) out=${2-} ;;
    --device) export CLTILE_DEVICE=${2-} ;;
    --steps) steps=${2-} ;;
    --suites) IFS=, read -ra suites <<<"${2-}" ;;
    --filter) export GTEST_FILTER=${2-} ;;
    --time-limit) limit=${2-} ;;
    *) refuse "there is no option $1" ;;
  esac
  (($# > 1)) || refuse "$1 needs a value"
  shift 2
done
[[ ${1-} != --help ]] || exec "$here/bin/cltile_benchmarks" --help
[[ $limit =~ ^(0|[1-9][0-9]{0,8})$ ]] || refuse "the time limit must be a number of seconds"
[[ $steps, =~ ^((check|tests|benchmarks),)+$ ]] || refuse "there are no steps $steps"
if ((${#suites[@]} == 0)); then
  shopt -s nullglob
  suites=("$here"/bin/test_*)
  suites=("${suites[@]##*/test_}")
fi
for suite in "${suites[@]}"; do
  [[ $suite =~ ^[a-z0-9_]+$ && -x $here/bin/test_$suite ]] || refuse "there is no suite $suite"
done

# NVIDIA's driver is often installed without the .icd file that tells OpenCL about it.
if [[ ! ${OCL_ICD_VENDORS-} ]] && ! grep -qs nvidia /etc/OpenCL/vendors/*.icd /dev/null &&
  OCL_ICD_VENDORS=libnvidia-opencl.so.1 "$here/bin/cltile" devices &>/dev/null; then
  export OCL_ICD_VENDORS=libnvidia-opencl.so.1
  echo "using OCL_ICD_VENDORS=$OCL_ICD_VENDORS"
fi

# The tests look here instead of in the folders that they were built in.
CLTILE_TEST_HOME=$(mktemp -d)
trap 'rm -rf "$CLTILE_TEST_HOME"' EXIT
export CLTILE_TEST_HOME CLTILE_TEST_COMMAND_FOLDER=$here/bin CLTILE_TEST_SOURCE_FOLDER=$here/source

mkdir -p -- "$out"
out=$(cd -- "$out" && pwd)
"$here/bin/cltile" devices --json >"$out/devices.json"

wants() { [[ ,$steps, == *,$1,* ]]; }
records=()
passed=true

# step NAME DEADLINE COMMAND...: logs to NAME.log. The deadline counts only under a time limit.
step() {
  local name=$1 allowed=$((limit > 0 ? $2 - SECONDS : 0)) started=$SECONDS status=0 outcome
  rm -f "$out/$name".{log,json}
  if ((limit > 0 && allowed <= 0)); then
    status=124
  else
    timeout --foreground --kill-after 5 "$allowed" "${@:3}" &>"$out/$name.log" || status=$?
  fi
  # The check and the benchmarks stop early by themselves, and say so.
  if ((status == 0)) && grep -Eq '^INCOMPLETE|past the time limit$' "$out/$name.log"; then status=124; fi
  case $status in
    0) outcome=passed ;;
    124) outcome="out of time" passed=false ;;
    *) outcome=failed passed=false ;;
  esac
  echo "$name: $outcome in $((SECONDS - started)) s"
  records+=("$(printf '\n  {"step": "%s", "outcome": "%s", "status": %d, "seconds": %d}' \
    "$name" "$outcome" "$status" $((SECONDS - started)))")
}

checks_end=$limit
if wants benchmarks; then checks_end=$((limit / 2)); fi
if wants check; then
  step check "$checks_end" "$here/bin/cltile" check --time-limit $((limit > 0 ? checks_end / 3 + 1 : 0))
fi
if wants tests; then
  for suite in "${suites[@]}"; do
    step "test_$suite" "$checks_end" "$here/bin/test_$suite" --gtest_output="json:$out/test_$suite.json"
  done
fi
if wants benchmarks; then
  # They start no case in the last quarter of their time, so that they can end with a report.
  last_start=$((limit > 0 ? (limit - SECONDS) * 3 / 4 + 1 : 0))
  step benchmarks "$limit" "$here/bin/cltile_benchmarks" --time-limit "$last_start" \
    --json "$out/benchmarks.json" --html "$out/benchmarks.html" "$@"
fi

(IFS=, && printf '{"passed": %s, "steps": [%s\n]}\n' "$passed" "${records[*]}") >"$out/summary.json"
echo "results are in $out"
$passed
