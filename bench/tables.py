"""tables.py COMMAND...: runs a benchmark three times, and fills docs/performance.md's tables.

The command is cltile_benchmarks or against_numpy.py. A table lies between one of these
comments and <!-- end -->:

    <!-- targets: REGEX -->               the targets whose job matches
    <!-- cases: REGEX; PEER; PEER -->     the cases whose name matches, beside those peers
    <!-- jobs: REGEX -->                  the jobs of against_numpy.py whose name matches

Rows that these runs did not measure stay as they are.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

RUNS = 3
PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
TABLE = re.compile(r"(<!-- (targets|cases|jobs): (.*) -->\n)((?:.*\n)*?)(<!-- end -->)")

Record = dict[str, Any]
Row = list[str]


def run(command: Sequence[str]) -> Record:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results.json"
        subprocess.run([*command, "--json", str(results)], check=True)
        record: Record = json.loads(results.read_text(encoding="utf-8"))
        return record


def figure(values: Sequence[float | None]) -> str:
    """The median and the range, or a dash unless every run has a value."""
    known = [float(f"{value:.3g}") for value in values if value is not None]
    if len(known) < RUNS:
        return "-"
    return f"{statistics.median(known):g} ({min(known):g} to {max(known):g})"


def target_rows(runs: Sequence[Record], pattern: str) -> Iterator[Row]:
    yield ["job", "target", "cases", "mean", "worst", "runs that met it"]
    for scores in zip(*(one.get("targets", []) for one in runs), strict=True):
        first = scores[0]
        if first["cases"] > 0 and re.search(pattern, first["job"]):
            means, worsts = (figure([score[key] for score in scores]) for key in ("mean", "worst"))
            met = sum(bool(score["met"]) for score in scores)
            yield [first["job"], first["target"], str(first["cases"]), means, worsts, str(met)]


def timing(result: Record, peer: str, key: str, scale: float = 1) -> float | None:
    value = next((each[key] for each in result["contenders"] if each["name"] == peer), None)
    return None if value is None else scale * float(value)


def case_rows(runs: Sequence[Record], pattern: str, *peers: str) -> Iterator[Row]:
    yield ["job", "shape and layouts", "ms", *(f"× {peer}" for peer in peers)]
    for results in zip(*(one.get("results", []) for one in runs), strict=True):
        name = results[0]["name"]
        if re.search(pattern, name):
            operation, element, _, shape = name.split("/", 3)
            yield [
                f"{operation}, {element}",
                shape.replace("/", " "),
                figure([timing(result, "cltile", "seconds", 1e3) for result in results]),
                *(figure([timing(r, peer, "cltile_speedup") for r in results]) for peer in peers),
            ]


def job_rows(runs: Sequence[Record], pattern: str) -> Iterator[Row]:
    yield ["job", "n", "small, ms", "× NumPy", "large, ms", "× NumPy"]
    for jobs in zip(*(one.get("jobs", []) for one in runs), strict=True):
        name, (small, large) = jobs[0]["job"], jobs[0]["sizes"]
        if re.search(pattern, name):
            columns = zip(*(job["figures"] for job in jobs), strict=True)
            yield [name, f"{small}, {large}", *map(figure, columns)]


def filled(table: re.Match[str], runs: Sequence[Record]) -> str:
    opening, kind, arguments, old, closing = table.groups()
    if kind == "targets":
        header, *new = target_rows(runs, arguments)
    elif kind == "jobs":
        header, *new = job_rows(runs, arguments)
    else:
        header, *new = case_rows(runs, *arguments.split("; "))
    kept = [line.strip("| ").split(" | ") for line in old.strip().splitlines()[2:]]
    rows = {tuple(row[:2]): row for row in kept + new}
    lines = [f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows.values())]
    return f"{opening}\n{''.join(lines)}\n{closing}"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    runs = [run(sys.argv[1:]) for _ in range(RUNS)]
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(TABLE.sub(lambda table: filled(table, runs), page), encoding="utf-8")


if __name__ == "__main__":
    main()
