"""Inverses, solutions, determinants and singular values, as in numpy.linalg.

With `check`, a call waits and raises for a matrix that fails. Without it, that matrix's result is
NaN. It is on for NumPy arrays and off for PyOpenCL's, unless the caller says otherwise.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _native
from ._context import Context
from ._dtypes import DType, linalg_type, real_type
from ._errors import InvalidArgument, SingularError
from ._places import Host, Place, place_of
from ._reports import Reports, keep_fields, new_fields
from ._shapes import Array, Shape, batch_of, broadcast


def inv(
    a: Array,
    *,
    out: Array = None,
    positive_definite: bool = False,
    refine: bool = False,
    reports: Reports | None = None,
    check: bool | None = None,
    context: Context | None = None,
) -> Array:
    """The inverse of each matrix. `refine` adds Newton steps, and `out` may be `a`."""
    place = place_of(context, a, out)
    (a,) = place.inputs(linalg_type, a)
    fields = new_fields(place, reports, batch_of("a", a, 2))
    inverse = place.result(a.shape, a.dtype, out)
    _native.invert(place.native, a, inverse, fields, refine, positive_definite, place.waits(check))
    keep_fields(reports, fields)
    return place.deliver(inverse, out)


def _right_sides(place: Place, a_batch: Shape, b: Array) -> tuple[Array, Shape, Shape]:
    """B for the extension, the call's batch and the solution's shape."""
    rank = 2 if batch_of("b", b, 1) else 1
    batch = broadcast(a_batch, b.shape[:-rank])
    return place.in_one_batch(b, batch, rank), batch, batch + b.shape[-rank:]


def solve(
    a: Array,
    b: Array,
    *,
    out: Array = None,
    positive_definite: bool = False,
    reports: Reports | None = None,
    check: bool | None = None,
    context: Context | None = None,
) -> Array:
    """X with A·X = B. As in NumPy 2, `b` is a vector only if it has one dimension."""
    place = place_of(context, a, b, out)
    a, b = place.inputs(linalg_type, a, b)
    b, batch, shape = _right_sides(place, batch_of("a", a, 2), b)
    a = place.in_one_batch(a, batch, 2)
    fields = new_fields(place, reports, batch)
    x = place.result(shape, a.dtype, out)
    _native.solve(place.native, a, b, x, fields, positive_definite, place.waits(check))
    keep_fields(reports, fields)
    return place.deliver(x, out)


class Factors:
    """What `factor` returns. It stays on the device, and has the `shape` and `dtype` of A."""

    def __init__(self, native: _native.Factors, context: Context, a: Array) -> None:
        self._native = native
        self._context = context
        self.shape: Shape = a.shape
        self.dtype: DType = a.dtype

    def solve(
        self,
        b: Array,
        *,
        out: Array = None,
        reports: Reports | None = None,
        check: bool | None = None,
    ) -> Array:
        """X with A·X = B, in the precision of the factors."""
        place = place_of(self._context, b, out)
        (b,) = place.inputs(self._type_for, b)
        b, batch, shape = _right_sides(place, self.shape[:-2], b)
        if math.prod(batch) and math.prod(self.shape[:-2]) not in (1, math.prod(batch)):
            raise InvalidArgument(
                f"a batch of factors cannot repeat, but b would make {self.shape[:-2]} into {batch}"
            )
        fields = new_fields(place, reports, batch)
        x = place.result(shape, b.dtype, out)
        sides, solutions = b, x
        if isinstance(place, Host) and b.dtype != self.dtype:
            sides, solutions = (_parts_as_columns(array, b.ndim) for array in (b, x))
        if math.prod(batch):
            waits = place.waits(check)
            _native.solve_factored(place.native, self._native, sides, solutions, fields, waits)
        keep_fields(reports, fields)
        return place.deliver(x, out)

    def _type_for(self, given: DType) -> DType:
        is_complex = linalg_type(given).kind == "c"
        return np.result_type(self.dtype, np.complex64) if is_complex else self.dtype


def _parts_as_columns(array: Array, b_rank: int) -> Array:
    """A real matrix solves for the real and imaginary parts alike."""
    columns = np.ascontiguousarray(array[..., None] if b_rank == 1 else array)
    return columns.view(real_type(array.dtype))


def factor(
    a: Array,
    positive_definite: bool = False,
    *,
    reports: Reports | None = None,
    check: bool | None = None,
    context: Context | None = None,
) -> Factors:
    """Factors each matrix once, to solve with it later at O(n²) for each column of B."""
    place = place_of(context, a)
    (a,) = place.inputs(linalg_type, a)
    fields = new_fields(place, reports, batch_of("a", a, 2))
    factors = _native.factor(place.native, a, fields, positive_definite, place.waits(check))
    keep_fields(reports, fields)
    return Factors(factors, place.context, a)


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def slogdet(
    a: Array,
    *,
    positive_definite: bool = False,
    check: bool | None = None,
    context: Context | None = None,
) -> SlogdetResult:
    """det A / |det A| and log|det A|. With `check`, a singular matrix gives 0 and -inf."""
    place = place_of(context, a)
    (a,) = place.inputs(linalg_type, a)
    batch = batch_of("a", a, 2)
    sign, logarithm = place.empty(batch, a.dtype), place.empty(batch, real_type(a.dtype))
    try:
        _native.determinant(place.native, a, sign, logarithm, positive_definite, place.waits(check))
    except SingularError as error:
        if not {*error.causes} <= {"none", "singular", "not_finite"}:
            raise
        _set_where_singular(sign, error.causes, 0)
        _set_where_singular(logarithm, error.causes, -np.inf)
    return SlogdetResult(place.deliver(sign, None), place.deliver(logarithm, None))


def _set_where_singular(array: Array, causes: Sequence[str], value: float) -> None:
    values = array if isinstance(array, np.ndarray) else array.get()
    values.flat[np.array(causes) == "singular"] = value
    if values is not array:
        array.set(values)


def svdvals(
    a: Array,
    *,
    out: Array = None,
    check: bool | None = None,
    context: Context | None = None,
) -> Array:
    """The singular values of each matrix, largest first."""
    place = place_of(context, a, out)
    (a,) = place.inputs(linalg_type, a)
    shape = (*batch_of("a", a, 2), min(a.shape[-2:]))
    values = place.result(shape, real_type(a.dtype), out)
    _native.singular_values(place.native, a, values, place.waits(check))
    return place.deliver(values, out)
