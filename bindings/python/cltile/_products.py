"""Products of matrices, and of their rows."""

import numpy as np

from . import _native
from ._context import Context
from ._dtypes import product_type
from ._errors import InvalidArgument
from ._places import Host, Place, place_of
from ._shapes import Array, batch_of, broadcast


def matmul(
    a: Array,
    b: Array,
    out: Array = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    conjugate_a: bool = False,
    conjugate_b: bool = False,
    context: Context | None = None,
) -> Array:
    """alpha·A·B + beta·out, with the shapes and types of numpy.matmul."""
    place = place_of(context, a, b, out)
    if type(place) is Host and alpha == 1 and beta == 0:
        a, b = np.asanyarray(a), np.asanyarray(b)
        if np.result_type(a.dtype, b.dtype).kind in "biu":
            return _integer_product(place, a, b, out)
    if beta == 0:
        a, b = place.inputs(product_type, a, b)
    elif out is None:
        raise InvalidArgument("beta multiplies the old values of out, but there is no out")
    else:
        a, b, old = place.inputs(product_type, a, b, out)
    rows = batch_of("a", a, 1)[-1:]
    cols = b.shape[-1:] if batch_of("b", b, 1) else ()
    shape = broadcast(a.shape[:-2], b.shape[:-2]) + rows + cols
    c = place.result(shape, a.dtype, out) if beta == 0 else place.updated(old, shape, out)
    _native.gemm(place.native, alpha, a, conjugate_a, b, conjugate_b, beta, c)
    return place.deliver(c, out)


def _integer_product(place: Place, a: Array, b: Array, out: Array) -> Array:
    """Integers are multiplied in float64, as long as no sum can need rounding."""
    dtype = np.result_type(a.dtype, b.dtype)
    a, b = place.inputs(product_type, a, b)
    bits = 40 if place.context.emulates_double else 53
    largest_row = np.abs(np.atleast_1d(a)).sum(axis=-1).max(initial=0)
    if largest_row * np.abs(b).max(initial=0) >= 2.0**bits:
        raise InvalidArgument(
            f"matmul: these integers' sums could pass 2**{bits}, and would be rounded. "
            "Convert the arrays to float64 to accept that"
        )
    exact = np.asarray(matmul(a, b, context=place.context)).astype(np.int64)
    result = place.result(exact.shape, dtype, out)
    np.copyto(result, exact, casting="unsafe")  # small types wrap around, as in NumPy
    return place.deliver(result, out)


def row_dots(
    a: Array,
    b: Array,
    out: Array = None,
    *,
    conjugate_b: bool = False,
    context: Context | None = None,
) -> Array:
    """Each row of A times the same row of B, which is the diagonal of A·Bᵀ."""
    place = place_of(context, a, b, out)
    a, b = place.inputs(product_type, a, b)
    batch = broadcast(batch_of("a", a, 2), batch_of("b", b, 2))
    dots = place.result((*batch, a.shape[-2]), a.dtype, out)
    _native.row_dots(place.native, a, b, conjugate_b, dots)
    return place.deliver(dots, out)
