"""The manual's Python examples print what it says."""

import re
from pathlib import Path
from typing import Any

import pytest


def test_examples(capsys: pytest.CaptureFixture[str]) -> None:
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
    names: dict[str, Any] = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output
