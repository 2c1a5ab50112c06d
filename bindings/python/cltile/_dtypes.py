"""NumPy's rules for the type of a result."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

DType: TypeAlias = "np.dtype[Any]"


def element_type(dtype: DTypeLike) -> DType:
    """The type in the machine's byte order, if cltile computes in it."""
    given = np.dtype(dtype)
    if given.char not in "efdFD":
        raise TypeError(
            f"cltile takes float16, float32, float64, complex64 and complex128, not {given}"
        )
    return np.dtype(given.char)


def real_type(dtype: DType) -> DType:
    return np.dtype(dtype.char.lower())


def product_type(*dtypes: DType) -> DType:
    """As in numpy.matmul, except that integers alone give float64."""
    common = np.result_type(*dtypes)
    return element_type(np.float64 if common.kind in "biu" else common)


def linalg_type(*dtypes: DType) -> DType:
    """As in numpy.linalg, where any integer operand counts as float64."""
    if any(dtype.char == "e" for dtype in dtypes):
        raise TypeError("float16 serves only for products and updates. Convert it to float32")
    return product_type(*map(product_type, dtypes))
