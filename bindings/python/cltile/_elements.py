"""Operations on each element. They also take blocks and transposes, which PyOpenCL's do not."""

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._context import Context
from ._dtypes import element_type, product_type
from ._places import place_of
from ._shapes import Array, batch_of, broadcast


def add(
    a: Array,
    b: Array,
    out: Array = None,
    *,
    alpha: complex = 1,
    beta: complex = 1,
    context: Context | None = None,
) -> Array:
    """alpha·A + beta·B, with NumPy's broadcasting. `out` may be `a` or `b`."""
    place = place_of(context, a, b, out)
    a, b = place.inputs(product_type, a, b)
    c = place.result(broadcast(a.shape, b.shape), a.dtype, out)
    _native.add(place.native, alpha, a, beta, b, c)
    return place.deliver(c, out)


def copy(
    a: Array,
    out: Array = None,
    *,
    dtype: DTypeLike | None = None,
    conjugate: bool = False,
    context: Context | None = None,
) -> Array:
    """A in the layout and type of `out`, or else contiguous in `dtype`."""
    place = place_of(context, a, out)
    (a,) = place.inputs(product_type, a)
    if dtype is None:
        dtype = (a if out is None else out).dtype
    result = place.result(a.shape, element_type(dtype), out)
    _native.copy(place.native, a, conjugate, result)
    return place.deliver(result, out)


def fill(out: Array, value: complex, *, context: Context | None = None) -> Array:
    """Sets every element, and returns `out`."""
    place = place_of(context, out)
    result = place.result(out.shape, element_type(out.dtype), out)
    _native.fill(place.native, value, result)
    return place.deliver(result, out)


def set_identity(out: Array, *, context: Context | None = None) -> Array:
    """Gives each matrix ones on its diagonal and zeros elsewhere, and returns `out`."""
    place = place_of(context, out)
    result = place.result(out.shape, element_type(out.dtype), out)
    _native.set_identity(place.native, result)
    return place.deliver(result, out)


def diagonal(a: Array) -> Array:
    """A view of each matrix's diagonal, through which it can also be written."""
    on_device = hasattr(a, "base_data")
    if not on_device:
        a = np.asarray(a)
    shape = (*batch_of("a", a, 2), min(a.shape[-2:]))
    strides = (*a.strides[:-2], a.strides[-2] + a.strides[-1])
    if not on_device:
        return np.lib.stride_tricks.as_strided(a, shape, strides)
    return type(a)(
        a.queue or a.context,
        shape,
        a.dtype,
        allocator=a.allocator,
        data=a.base_data,
        offset=a.offset,
        strides=strides,
        events=a.events,
    )
