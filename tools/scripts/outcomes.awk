# Turns CTest's JUnit report into a line per test: "passed|failed|skipped STAGE: NAME".
# A GoogleTest program counts as its tests, and anything else as one.

function report(outcome, test) {
  print outcome, stage ":", test
  seen[outcome]++
}

function attribute(key) {
  match($0, " " key "=\"[^\"]*")
  return substr($0, RSTART + length(key) + 3, RLENGTH - length(key) - 3)
}

/<testcase / {
  program = attribute("name")
  status = attribute("status")
  is_googletest = 0
  split("", seen)
}
/<skipped message="SKIP_/ { status = "skipped" }
/\[==========\]/ { is_googletest = 1 }
/\[       OK \] .* ms\)$/ { report("passed", program " " $(NF - 2)) }
/\[  SKIPPED \] .* ms\)$/ { report("skipped", program " " $(NF - 2)) }
/^\[  FAILED  \] .* ms\)$/ { sub(/,$/, "", $4); report("failed", program " " $4) }
/<\/testcase>/ {
  if (status == "skipped") report("skipped", program)
  else if (status != "run" && !seen["failed"]) report("failed", program)
  else if (!is_googletest) report("passed", program)
}
