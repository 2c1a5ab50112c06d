from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias

_Array: TypeAlias = Any
_Facts: TypeAlias = tuple[str, str, str, str, int, bool]

version: str

class Status:
    name: str

class Cause:
    name: str

class Type:
    __members__: ClassVar[dict[str, Type]]

class Kernels:
    __members__: ClassVar[dict[str, Kernels]]

class ContextOptions: ...
class Factors: ...

class Context:
    def __init__(self, queue: Any, options: ContextOptions, /) -> None: ...
    def device(self) -> _Facts: ...
    def emulates_double(self) -> bool: ...
    def finish(self) -> None: ...
    def release_scratch(self) -> None: ...
    def warm_up(self, operations: Sequence[str], types: Sequence[Type], /) -> None: ...
    def fallbacks(self) -> list[str]: ...

def devices() -> list[_Facts]: ...
def gemm(
    context: Context,
    alpha: complex,
    a: _Array,
    conjugate_a: bool,
    b: _Array,
    conjugate_b: bool,
    beta: complex,
    c: _Array,
    /,
) -> None: ...
def symmetric_rank_k_update(
    context: Context, alpha: complex, a: _Array, beta: complex, c: _Array, lower: bool, /
) -> None: ...
def hermitian_rank_k_update(
    context: Context, alpha: float, a: _Array, beta: float, c: _Array, lower: bool, /
) -> None: ...
def rank1_update(
    context: Context, alpha: complex, x: _Array, y: _Array, conjugate: bool, a: _Array, /
) -> None: ...
def symmetric_rank1_update(
    context: Context, alpha: complex, x: _Array, a: _Array, lower: bool, /
) -> None: ...
def hermitian_rank1_update(
    context: Context, alpha: float, x: _Array, a: _Array, lower: bool, /
) -> None: ...
def update_inverse(
    context: Context,
    alpha: complex,
    x: _Array,
    y: _Array,
    conjugate: bool,
    beta: complex,
    inverse: _Array,
    reports: _Array,
    /,
) -> None: ...
def add(
    context: Context, alpha: complex, a: _Array, beta: complex, b: _Array, c: _Array, /
) -> None: ...
def row_dots(context: Context, a: _Array, b: _Array, conjugate: bool, dots: _Array, /) -> None: ...
def copy(context: Context, source: _Array, conjugate: bool, target: _Array, /) -> None: ...
def fill(context: Context, value: complex, a: _Array, /) -> None: ...
def set_identity(context: Context, a: _Array, /) -> None: ...
def invert(
    context: Context,
    a: _Array,
    inverse: _Array,
    reports: _Array,
    refine: bool,
    positive_definite: bool,
    wait: bool,
    /,
) -> None: ...
def solve(
    context: Context,
    a: _Array,
    b: _Array,
    x: _Array,
    reports: _Array,
    positive_definite: bool,
    wait: bool,
    /,
) -> None: ...
def solve_factored(
    context: Context, factors: Factors, b: _Array, x: _Array, reports: _Array, wait: bool, /
) -> None: ...
def factor(
    context: Context, a: _Array, reports: _Array, positive_definite: bool, wait: bool, /
) -> Factors: ...
def determinant(
    context: Context,
    a: _Array,
    sign: _Array,
    logarithm: _Array,
    positive_definite: bool,
    wait: bool,
    /,
) -> None: ...
def singular_values(context: Context, a: _Array, values: _Array, wait: bool, /) -> None: ...
