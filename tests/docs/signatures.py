"""Holds docs/reference.md to the public headers and the Python package.

Each block of signatures is generated from the names that it holds. With --update the page is
rewritten; otherwise any difference is a failure. To document a new function, put `its_name(` on a
line of a block and update.
"""

import ast
import difflib
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/reference.md"
BLOCK = re.compile(r"^```(\w+) signature\n(.*?)^```", re.DOTALL | re.MULTILINE)
NAME = re.compile(r"[\w:.]+(?=\()")
# These convert arguments or carry the library's own state. Nobody calls them by name.
UNLISTED = re.compile(
    r"detail::|(Handle|WaitList|Mapping|Scalar|Half)::|.*::(session|storage)$|.*(operator|~)"
    r"|(Owner|Factors|\w*Error|InvalidArgument|Unsupported|OutOfMemory)::[A-Z]"
)

Signatures = dict[str, list[str]]


def statements(header: Path) -> Iterator[tuple[str, str]]:
    """Each public statement without its body, after its class or the namespace `detail`."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*|^#[^\n]*", "", header.read_text("utf-8"), flags=re.S | re.M)
    scopes, hidden = [""], [False]
    statement, parentheses, body = "", 0, 0
    for token in re.split(r"([(){};]|\b(?:public|protected|private):)", text):
        if body:
            body += {"{": 1, "}": -1}.get(token, 0)
        elif parentheses or not re.fullmatch(r"[{};]|\w+:", token):
            statement += token
            parentheses += {"(": 1, ")": -1}.get(token, 0)
        else:
            words, statement = " ".join(re.sub("CLTILE_A[BP]I", "", statement).split()), ""
            opened = re.match(r"(?:template <.*?> )?(?:class|struct|namespace) (\w+)|extern", words)
            if token.endswith(":"):
                hidden[-1] = token != "public:"
            elif token == "}":
                del scopes[-1], hidden[-1]
            elif token == "{" and opened:
                name = opened[1] if opened[1] not in (None, "cltile") else ""
                scopes.append(name if name == "Owner" or scopes[-1] != "detail" else "detail")
                hidden.append(hidden[-1] or "class " in words)
            else:
                body = int(token == "{")
                if words and not hidden[-1]:
                    yield scopes[-1], words


def header_signatures(pattern: str) -> Signatures:
    found: Signatures = defaultdict(list)
    for header in sorted((ROOT / "include/cltile").glob(pattern)):
        for scope, words in statements(header):
            words = re.sub(r"template <class = void> |explicit |constexpr | noexcept", "", words)
            words = re.sub(r"\) : .*| = default$", lambda end: ")" * (end[0][0] == ")"), words)
            call = re.match(r"[^=(]*?([\w~]+)\(", words.replace("decltype(auto)", "auto"))
            if (
                not call
                or scope.endswith("Options")
                or f"{scope}& other" in words.replace("&&", "&")
            ):
                continue
            name = f"{scope}::{call[1]}" if scope else call[1]
            is_retyped = scope.endswith("View") and scope != "View" and f"View::{call[1]}" in found
            if UNLISTED.match(name) or is_retyped:
                continue
            name = name.replace("Owner", "Matrix")
            words = words.replace("decltype(auto)", "auto").replace(f"{call[1]}(", f"{name}(", 1)
            found[name].append(words + ";")
            found[name].sort(key=lambda overload: "Factors& " in overload)  # the plain form first
    return found


def python_signature(name: str, function: ast.FunctionDef) -> str:
    parameters = function.args
    parameters.args = [parameter for parameter in parameters.args if parameter.arg != "self"]
    for parameter in parameters.args + parameters.kwonlyargs:
        parameter.annotation = None
    return f"{name}({ast.unparse(parameters)})"


def python_signatures() -> Signatures:
    package = ROOT / "bindings/python/cltile"
    public = re.findall(r'^    "(\w+)",$', (package / "__init__.py").read_text("utf-8"), re.M)
    found: Signatures = {}
    for module in package.glob("_*.py"):
        for node in ast.parse(module.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef) and node.name in public:
                found[node.name] = [python_signature(node.name, node)]
            elif isinstance(node, ast.ClassDef) and node.name in public:
                for method in node.body:
                    if not isinstance(method, ast.FunctionDef) or method.decorator_list:
                        continue
                    name = f"{node.name}.{method.name}".replace("Context.__init__", "Context")
                    if "._" not in name:
                        found[name] = [python_signature(name, method)]
    return found


def wrapped(signature: str) -> str:
    """Breaks it only between parameters."""
    glued = signature.replace(" ", "\0").replace(",\0", ", ")
    lines = textwrap.wrap(glued, 96, subsequent_indent="    ", break_long_words=False)
    return "\n".join(lines).replace("\0", " ") + "\n"


def undescribed_options(manual: str) -> list[str]:
    return [
        f"{scope}::{field}"
        for header in (ROOT / "include/cltile").glob("*.hpp")
        for scope, words in statements(header)
        if scope.endswith("Options") and not words.startswith("static")
        for field in words.split(" =")[0].split()[-1:]
        if f"`{field}`" not in manual
    ]


def main() -> int:
    declared = {
        "cpp": header_signatures("*.hpp"),
        "c": header_signatures("c/*.h"),
        "python": python_signatures(),
    }
    faults = [f"no {language} function was found" for language, it in declared.items() if not it]

    def generated(block: re.Match[str]) -> str:
        language, text = block.groups()
        starts = [NAME.search(line) for line in text.splitlines() if not line.startswith(" ")]
        signatures = []
        for name in dict.fromkeys(start[0] for start in starts if start):
            if name not in declared[language]:
                faults.append(f"{name} is not declared in {language}, or has two entries")
            signatures += declared[language].pop(name, [])
        return f"```{language} signature\n{''.join(map(wrapped, signatures))}```"

    page = PAGE.read_text("utf-8")
    current = BLOCK.sub(generated, page)
    for language, names in declared.items():
        faults += [f"{name} has no entry for {language}" for name in names]
    manual = page + (ROOT / "docs/api.md").read_text("utf-8")
    faults += [f"{option} is not described" for option in undescribed_options(manual)]
    if sys.argv[1:] == ["--update"] and not faults:
        PAGE.write_text(current, "utf-8")
    elif current != page and not faults:
        faults += difflib.unified_diff(page.splitlines(), current.splitlines(), lineterm="", n=0)
        faults.append("Run python3 tests/docs/signatures.py --update")
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
