"""The benchmark's pages in Chromium, on a phone and on a desktop, in light and in dark mode."""

import copy
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

HERE = Path(__file__).parent
MARKUP = 'Intel(R) Iris(R) Xe Graphics [0x9a49] <img src=x> </title></svg><i>"&amp;'
TYPES = ["float", "double", "half", "complex-float", "complex-double"]


@pytest.fixture(scope="module")
def pages(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The page of one run with every type and awkward text, and that run beside release 0.1.0's."""
    folder = tmp_path_factory.mktemp("pages")
    old = HERE.parent / "benchmark/release-0.1.0/bench.json"
    run = json.loads(old.read_text())
    run["device"] = run["facts"]["Driver"] = MARKUP
    run["warnings"] = [MARKUP]
    run["results"] = [
        copy.deepcopy(result) | {"type": name, "slowed": True}
        for name in TYPES
        for result in run["results"]
    ]
    for result in run["results"]:
        result["contenders"][0]["spread"] = 1.25
    new = folder / "<i>new, tuned.json"
    new.write_text(json.dumps(run))
    command = [os.environ["BUILD"] + "/bin/cltile", "bench", "--compare"]
    for name, files in {"run": [new], "comparison": [old, new, old]}.items():
        subprocess.run([*command, *files, "--html", folder / f"{name}.html"], check=True)
    return folder


@pytest.fixture(scope="module")
def browser() -> Iterator[Any]:
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start for root, and the pages need no network.
    for flag in ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]:
        options.add_argument(flag)
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as chrome:
        yield chrome


def show(browser: Any, page: Path, width: int, scheme: str) -> Any:
    metrics = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": width < 700}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(page.as_uri())
    return browser.execute_script((HERE / "measure.js").read_text())


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("name", ["run", "comparison"])
def test_every_text_can_be_read(
    browser: Any, pages: Path, name: str, width: int, scheme: str
) -> None:
    texts = show(browser, pages / f"{name}.html", width, scheme)

    def faulty(is_faulty: Callable[[Any], bool]) -> list[str]:
        return [text["text"] for text in texts if is_faulty(text)]

    assert len(texts) > 200
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert not faulty(lambda text: text["pixels"] < 10)
    assert not faulty(lambda text: text["contrast"] < 4.5)
    assert not faulty(lambda text: (text["paper"] < 0.1) != (scheme == "dark"))
    assert not faulty(lambda text: text["cut"] or text["covered"])


@pytest.mark.parametrize("name", ["run", "comparison"])
def test_markup_stays_text(browser: Any, pages: Path, name: str) -> None:
    texts = show(browser, pages / f"{name}.html", 1280, "light")
    assert MARKUP in [text["text"] for text in texts]
    assert browser.execute_script("return document.querySelectorAll('img, i').length") == 0


@pytest.mark.parametrize("name", ["run", "comparison"])
def test_figures_stand_under_their_headings_on_a_phone(
    browser: Any, pages: Path, name: str
) -> None:
    show(browser, pages / f"{name}.html", 420, "light")
    tables = browser.execute_script("""
        return [...document.querySelectorAll('table.figures')].map(table => [...table.rows].map(
            row => [...row.cells].slice(1).map(cell => cell.getBoundingClientRect().right)))""")
    assert tables
    for headings, *rows in tables:
        assert all(row == headings for row in rows)


def test_the_first_screen_of_a_phone_has_the_figures(browser: Any, pages: Path) -> None:
    texts = show(browser, pages / "run.html", 360, "light")
    first_screen = [text["text"] for text in texts if text["bottom"] < 740]
    assert {"float gemm", "86.7 GFLOP/s", "vs CLBlast"} <= set(first_screen)


def test_each_type_has_a_shape_of_its_own_in_the_roofline(browser: Any, pages: Path) -> None:
    show(browser, pages / "run.html", 1280, "light")
    marks = browser.execute_script("""
        return [...[...document.querySelectorAll('svg')].at(-1).querySelectorAll('path > title')]
            .filter(title => title.textContent.includes('/'))
            .map(title => [title.textContent.split('/')[1],
                           title.parentElement.getAttribute('d').split('m')[1]])""")
    assert len(dict(marks)) == len(set(dict(marks).values())) == len(TYPES)
