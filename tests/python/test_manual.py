"""The manual's Python examples print what it says."""

import re
from pathlib import Path
from typing import Any

import pytest


@pytest.mark.parametrize("name", ["python.md", "tutorial.md"])
def test_examples(
    name: str, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(Path(__file__).parents[2])
    page = Path("docs", name).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
    names: dict[str, Any] = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output
