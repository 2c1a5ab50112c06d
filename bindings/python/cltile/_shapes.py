"""NumPy's rules for the shape of a result. The library checks the sides of the matrices."""

from typing import Any, TypeAlias

import numpy as np

from ._errors import InvalidArgument

#: A NumPy array or anything that makes one, or a pyopencl.array.Array.
Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]


def batch_of(name: str, array: Array, rank: int) -> Shape:
    """The axes before the last `rank`."""
    shape: Shape = array.shape
    if len(shape) < rank:
        raise InvalidArgument(f"{name} has the shape {shape}, but needs {rank} or more dimensions")
    return shape[:-rank]


def broadcast(first: Shape, second: Shape) -> Shape:
    if first == second or not second:
        return first
    try:
        return np.broadcast_shapes(first, second) if first else second
    except ValueError:
        raise InvalidArgument(f"the axes {first} and {second} do not broadcast") from None
