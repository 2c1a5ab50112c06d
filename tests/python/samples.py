"""Random arrays in every memory order, and their comparison with NumPy's results."""

from typing import Any

import numpy as np

Shape = tuple[int, ...]


def numbers(rng: np.random.Generator, shape: Shape, dtype: Any = np.float32) -> Any:
    values: Any = rng.uniform(-1, 1, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.uniform(-1, 1, shape)
    return np.asarray(values).astype(dtype)


def invertible(rng: np.random.Generator, shape: Shape, dtype: Any = np.float32) -> Any:
    """Well conditioned, with rows in an order that needs pivoting."""
    n = shape[-1]
    dominant = numbers(rng, shape, dtype) + (2 * n * np.eye(n)).astype(dtype)
    return np.ascontiguousarray(dominant[..., rng.permutation(n), :])


def scattered(rng: np.random.Generator, array: Any) -> Any:
    """The same values, with random steps, directions, order of axes and byte order."""
    steps = rng.choice([1, 1, 1, 2, -1], array.ndim)
    order = rng.permutation(array.ndim)
    dtype = array.dtype.newbyteorder() if rng.random() < 0.1 else array.dtype
    room: Any = np.zeros([array.shape[axis] * abs(steps[axis]) for axis in order], dtype)
    view = room.transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]
    view[...] = array
    return view


def size(rng: np.random.Generator) -> int:
    return int(rng.choice([0, 1, 2, 3, 4, 7], p=[0.05, 0.15, 0.2, 0.2, 0.2, 0.2]))


def batches(rng: np.random.Generator) -> tuple[Shape, Shape]:
    """Two batches that broadcast."""
    whole = [size(rng) for _ in range(rng.integers(4))]

    def part() -> Shape:
        return tuple(1 if rng.random() < 0.3 else n for n in whole[rng.integers(2) :])

    return part(), part()


def assert_matches(got: Any, expected: Any) -> None:
    """The same type, shape and values, for problems whose entries and condition are small."""
    assert type(got) is type(expected)
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    # Emulated double has 44 bits.
    unit = max(float(np.finfo(expected.dtype).eps), 2.0**-44)
    scale = max(1.0, float(np.abs(expected).max(initial=0)))
    bound = (4 if expected.dtype == np.float16 else 32) * unit * scale
    np.testing.assert_allclose(got, expected, rtol=0, atol=bound)
