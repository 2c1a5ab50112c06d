"""Updates of a matrix or of its inverse.

Each returns the result and leaves its first argument alone, unless that is also `out`.
"""

from collections.abc import Callable

import numpy as np

from . import _native
from ._context import Context
from ._dtypes import linalg_type, product_type
from ._errors import SingularError
from ._places import Place, place_of
from ._reports import Reports, keep_fields, new_fields
from ._shapes import Array, Shape, batch_of, broadcast


def _start(place: Place, matrix: Array, batch: Shape, out: Array) -> Array:
    """The array to update, whose batch covers the matrix's and `batch`."""
    shape = broadcast(batch_of("the matrix", matrix, 2), batch) + matrix.shape[-2:]
    return place.updated(matrix, shape, out)


def update_inverse(
    inverse: Array,
    x: Array,
    y: Array,
    alpha: complex = 1,
    *,
    beta: complex = 1,
    conjugate_y: bool = False,
    out: Array = None,
    reports: Reports | None = None,
    check: bool | None = None,
    context: Context | None = None,
) -> Array:
    """(beta·A + alpha·x·yᵀ)⁻¹ from A⁻¹, in O(n²). `check` is as in `inv`."""
    place = place_of(context, inverse, x, y, out)
    inverse, x, y = place.inputs(linalg_type, inverse, x, y)
    waits = place.waits(check)
    batch = broadcast(batch_of("x", x, 1), batch_of("y", y, 1))
    result = _start(place, inverse, batch, out)
    if waits and result is out:
        result = place.copy(result, result.shape)  # so that a failure leaves the old inverse
    batch = result.shape[:-2]
    x, y = place.in_one_batch(x, batch, 1), place.in_one_batch(y, batch, 1)
    if waits and reports is None:
        reports = Reports()
    fields = new_fields(place, reports, batch)
    _native.update_inverse(place.native, alpha, x, y, conjugate_y, beta, result, fields)
    keep_fields(reports, fields)
    if waits and reports is not None:
        _raise_for_failures(reports)
    return place.deliver(result, out)


def _raise_for_failures(reports: Reports) -> None:
    info = np.ravel(reports.info)
    if info.any():
        subject = "the result" if info.size == 1 else f"matrix {info.argmax()} of the result"
        raise SingularError(
            f"update_inverse: {subject} is singular or not finite",
            list(zip(info, np.ravel(reports.rcond), np.ravel(reports.error), strict=True)),
            ["singular" if failed else "none" for failed in info],
        )


def rank1_update(
    a: Array,
    x: Array,
    y: Array,
    alpha: complex = 1,
    *,
    conjugate_y: bool = False,
    out: Array = None,
    context: Context | None = None,
) -> Array:
    """A + alpha·x·yᵀ."""
    place = place_of(context, a, x, y, out)
    a, x, y = place.inputs(product_type, a, x, y)
    result = _start(place, a, broadcast(batch_of("x", x, 1), batch_of("y", y, 1)), out)
    _native.rank1_update(place.native, alpha, x, y, conjugate_y, result)
    return place.deliver(result, out)


def _update_triangle(
    routine: Callable[..., object],
    matrix: Array,
    term: Array,
    alpha: complex,
    beta: complex | None,
    lower: bool,
    out: Array,
    context: Context | None,
) -> Array:
    """Adds a term times its own transpose. A rank-1 update has a vector term and no beta."""
    place = place_of(context, matrix, term, out)
    matrix, term = place.inputs(product_type, matrix, term)
    name, rank, scaling = ("x", 1, ()) if beta is None else ("a", 2, (beta,))
    result = _start(place, matrix, batch_of(name, term, rank), out)
    routine(place.native, alpha, term, *scaling, result, lower)
    return place.deliver(result, out)


def symmetric_rank1_update(
    a: Array,
    x: Array,
    alpha: complex = 1,
    *,
    lower: bool = False,
    out: Array = None,
    context: Context | None = None,
) -> Array:
    """A + alpha·x·xᵀ in the upper or lower triangle, and A in the other."""
    return _update_triangle(_native.symmetric_rank1_update, a, x, alpha, None, lower, out, context)


def symmetric_rank_k_update(
    c: Array,
    a: Array,
    alpha: complex = 1,
    *,
    beta: complex = 1,
    lower: bool = False,
    out: Array = None,
    context: Context | None = None,
) -> Array:
    """beta·C + alpha·A·Aᵀ in the upper or lower triangle, and C in the other."""
    return _update_triangle(_native.symmetric_rank_k_update, c, a, alpha, beta, lower, out, context)


def hermitian_rank1_update(
    a: Array,
    x: Array,
    alpha: float = 1,
    *,
    lower: bool = False,
    out: Array = None,
    context: Context | None = None,
) -> Array:
    """A + alpha·x·xᴴ in the upper or lower triangle, and A in the other."""
    return _update_triangle(_native.hermitian_rank1_update, a, x, alpha, None, lower, out, context)


def hermitian_rank_k_update(
    c: Array,
    a: Array,
    alpha: float = 1,
    *,
    beta: float = 1,
    lower: bool = False,
    out: Array = None,
    context: Context | None = None,
) -> Array:
    """beta·C + alpha·A·Aᴴ in the upper or lower triangle, and C in the other."""
    return _update_triangle(_native.hermitian_rank_k_update, c, a, alpha, beta, lower, out, context)
