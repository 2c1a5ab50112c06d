#!/usr/bin/env bash
# The archive of tools/pack runs from another folder, on its own libraries, and reports failures.
source "$SOURCE/tests/support/script.sh"

"$SOURCE/tools/pack" --build "$BUILD" "$work/archive.tar.gz"
mkdir "some where"
tar -C "some where" -xzf archive.tar.gz
portable="$work/some where/cltile-portable"
for library in libOpenCL libopenblas libbenchmark; do
  [[ $(LD_LIBRARY_PATH=$portable/lib ldd "$portable/bin/cltile_benchmarks") == *"$portable/lib/$library"* ]] ||
    fail "$library does not come from the archive"
done

# expect_json FILE CONDITION: a Python expression about `j`, the file's contents.
expect_json() {
  python3 -c "import json, sys; j = json.load(open(sys.argv[1])); sys.exit(not ($2))" "$1" ||
    fail "$2 is false for"$'\n'"$(cat "$1")"
}

"$portable/run" --steps tests,benchmarks --suites benchmark --filter 'Selection.*' --time-limit 600 \
  -- --shape 48 --type float --rounds 1 --without clblast,viennacl
expect_json cltile-results/summary.json 'j["passed"] and len(j["steps"]) == 2'
expect_json cltile-results/test_benchmark.json 'j["tests"] > 0 and j["failures"] == 0'
expect_json cltile-results/benchmarks.json 'len(j["results"]) >= 3 and j["targets"] and all(
  c["seconds"] > 0 for r in j["results"] for c in r["contenders"])'

if "$portable/run" --steps benchmarks --time-limit 1; then fail "an unfinished step passed"; fi
expect_json cltile-results/summary.json 'j["steps"][0]["outcome"] == "out of time"'

if "$portable/run" --steps benchmarks -- --type quad; then fail "a failed step passed"; fi
expect_json cltile-results/summary.json 'not j["passed"] and j["steps"][0]["status"] == 2'
