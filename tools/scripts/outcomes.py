"""Counts the tests in a folder of JUnit reports, and names those that did not pass.

The folder holds ctest.xml, and a subfolder of reports for each CTest test that ran GoogleTest or
pytest. Such a test counts as its cases. The exit status is 1 if a test failed, or under --strict if
one was skipped.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse


def outcome_of(test: Element) -> str:
    if test.find("failure") is not None or test.find("error") is not None:
        return "failed"
    skipped = test.find("skipped")
    if test.get("status") == "notrun" and skipped is not None:
        # CTest also calls a test skipped when it cannot start it.
        return "skipped" if skipped.get("message", "").startswith("SKIP_") else "failed"
    return "passed" if test.get("status", "run") == "run" and skipped is None else "skipped"


def outcomes(folder: Path) -> Iterator[tuple[str, str]]:
    for test in parse(folder / "ctest.xml").iter("testcase"):
        name = test.attrib["name"]
        cases = [
            (outcome_of(case), f"{name} {case.get('classname')}.{case.get('name')}")
            for report in (folder / name).glob("*.xml")
            for case in parse(report).iter("testcase")
        ]
        yield from cases
        # A program can fail outside its cases, as when a sanitizer finds a leak.
        if not cases or outcome_of(test) not in {"passed", *dict(cases)}:
            yield outcome_of(test), name


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--strict", action="store_true")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for outcome, name in outcomes(arguments.folder):
        counts[outcome] += 1
        if outcome != "passed":
            print(outcome, name)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return int(counts["failed"] > 0 or (arguments.strict and counts["skipped"] > 0))


if __name__ == "__main__":
    sys.exit(main())
