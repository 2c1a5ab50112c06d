#!/usr/bin/env bash
# tools/run keeps the caller's working directory and standard input, and adds nothing to the output.
source "$SOURCE/tests/support/script.sh"

printf '2,2\n1,3\n' >a.csv
"$SOURCE/tools/run" invert a.csv -o inverse.csv >output
[[ ! -s output ]] || fail "tools/run printed: $(cat output)"
expect_output $'0.75,-0.5\n-0.25,0.5' cat inverse.csv

status=0
printf '1 2\n2 4\n' | "$SOURCE/tools/run" invert - || status=$?
((status == 3)) || fail "a singular matrix gave status $status"
