#!/usr/bin/env bash
# clblast_tests.sh LIBRARY ROUTINE: CLBlast's own test of the routine, on the preloaded drop-in.
source "$SOURCE/tests/support/script.sh"
tester=clblast_test_x$2

command -v "$tester" >/dev/null || skip "CLBlast's tests (clblast-tests) are not installed"
LD_PRELOAD=$1 CLTILE_LOG=1 "$tester" >report 2>log || fail "$(cat report; tail log)"

total() {
  sed 's/\x1b\[[0-9;]*m//g' report |
    awk -v outcome="$1" '$2 == "test(s)" && $3 == outcome { sum += $1 } END { print sum + 0 }'
}
passed=$(total passed) skipped=$(total skipped)
computed=$(grep -E '^cltile: #[0-9]+ [a-z_0-9]+\(' log | grep -vc '| failed: ' || true)
refused=$(grep -c '^cltile_clblast' log || true)
echo "$passed passed, $skipped skipped. cltile ran $computed calls and refused $refused"

# The tester tries leading dimensions that are too short, and counts any error as a skip.
((passed > 0 && $(total failed) == 0)) || fail "$(cat report)"
! grep '^cltile_clblast' log | grep -v 'goes to CLBlast: .* leading dimension must be' ||
  fail "cltile did not take these calls"
((computed >= passed && refused <= skipped)) || fail "cltile did not compute every result"
