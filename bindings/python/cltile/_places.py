"""Where a call's arrays lie. Each operation is written once, for either place."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from . import _native
from ._context import Context, context_of_queue, default_context
from ._dtypes import DType
from ._errors import InvalidArgument
from ._shapes import Array, Shape


class Place(ABC):
    context: Context
    native: _native.Context
    #: Whether a call waits, and raises for a failed matrix, where the caller has not said.
    checks: bool

    @abstractmethod
    def inputs(self, common_type: Callable[..., DType], *arrays: Array) -> Sequence[Array]:
        """The arrays as the extension takes them."""

    @abstractmethod
    def empty(self, shape: Shape, dtype: DType) -> Array: ...

    @abstractmethod
    def copy(self, array: Array, shape: Shape) -> Array:
        """A new array, with the batch broadcast to `shape`."""

    @abstractmethod
    def in_one_batch(self, array: Array, batch: Shape, rank: int) -> Array:
        """An input that one call of the library can take, if that needs no copy on the device."""

    @abstractmethod
    def can_write(self, out: Array, dtype: DType) -> bool:
        """Whether the extension can write `out` itself. Raises if nothing can."""

    @abstractmethod
    def deliver(self, result: Array, out: Array) -> Array:
        """What the caller gets, once `result` is computed."""

    def waits(self, check: bool | None) -> bool:
        return self.checks if check is None else check

    def result(self, shape: Shape, dtype: DType, out: Array) -> Array:
        """The array for the extension to write."""
        return out if self._takes(out, shape, dtype) else self.empty(shape, dtype)

    def updated(self, old: Array, shape: Shape, out: Array) -> Array:
        """The array for the extension to update, which holds the values of `old`."""
        if self._takes(out, shape, old.dtype) and out is old:
            return out
        return self.copy(old, shape)

    def _takes(self, out: Array, shape: Shape, dtype: DType) -> bool:
        if out is None:
            return False
        writable = self.can_write(out, dtype)
        if out.shape != shape:
            raise InvalidArgument(f"the result has the shape {shape}, but out has {out.shape}")
        return writable


class Host(Place):
    """NumPy arrays, which each call uploads and downloads."""

    checks = True

    def __init__(self, context: Context | None) -> None:
        self.context = context or default_context()
        self.native = self.context._native

    def inputs(self, common_type: Callable[..., DType], *arrays: Array) -> Sequence[Array]:
        given = [_unmasked(array) for array in arrays]
        dtype = common_type(*[array.dtype for array in given])
        return [_without_gaps(array.astype(dtype, copy=False)) for array in given]

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return np.empty(shape, dtype)

    def copy(self, array: Array, shape: Shape) -> Array:
        return np.broadcast_to(array, shape).copy()

    def in_one_batch(self, array: Array, batch: Shape, rank: int) -> Array:
        if math.prod(array.shape[:-rank]) in (1, math.prod(batch)):
            return array
        return self.copy(array, batch + array.shape[-rank:])

    def can_write(self, out: Array, dtype: DType) -> bool:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be an array, not {type(out).__name__}")
        if not out.flags.writeable:
            raise InvalidArgument("out is read-only")
        if not np.can_cast(dtype, out.dtype, "same_kind"):
            raise TypeError(f"the result is {dtype}, which an out of {out.dtype} cannot hold")
        return bool(out.dtype == dtype and out.flags.c_contiguous)

    def deliver(self, result: Array, out: Array) -> Array:
        if out is None:
            return result if result.ndim else result[()]
        if result is not out:
            np.copyto(out, result)
        return out


def _unmasked(array: Array) -> Array:
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        raise TypeError("cltile would ignore this array's mask. Pass its filled() instead")
    return np.asarray(array)


def _without_gaps(array: Array) -> Array:
    if array.flags.c_contiguous or (array.ndim > 1 and array.swapaxes(-1, -2).flags.c_contiguous):
        return array
    return np.ascontiguousarray(array)


class OnDevice(Place):
    """PyOpenCL arrays, which are used where they lie. New ones are like `model`."""

    checks = False

    def __init__(self, context: Context | None, model: Array) -> None:
        if context is None:
            if model.queue is None:
                raise InvalidArgument("no array has a queue. Give one a queue with with_queue()")
            context = context_of_queue(model.queue.int_ptr)
        elif context.queue is None:
            raise InvalidArgument("PyOpenCL arrays need a context made with Context(queue=...)")
        self.context = context
        self.native = context._native
        self._model = model

    def inputs(self, common_type: Callable[..., DType], *arrays: Array) -> Sequence[Array]:
        return arrays

    def empty(self, shape: Shape, dtype: DType) -> Array:
        queue = self._model.queue or self.context.queue
        array_type = sys.modules["pyopencl.array"].Array
        return array_type(queue, shape, dtype, allocator=self._model.allocator)

    def copy(self, array: Array, shape: Shape) -> Array:
        result = self.empty(shape, array.dtype)
        _native.copy(self.native, array, False, result)
        return result

    def in_one_batch(self, array: Array, batch: Shape, rank: int) -> Array:
        return array

    def can_write(self, out: Array, dtype: DType) -> bool:
        if out.dtype != dtype:
            raise TypeError(f"the result is {dtype}, but out is {out.dtype}")
        return True

    def deliver(self, result: Array, out: Array) -> Array:
        if out is None:
            return result
        if result is not out:
            _native.copy(self.native, result, False, out)
        return out


def place_of(context: Context | None, *arrays: Array) -> Place:
    """The place of the arrays that are not None. The first that has a queue gives the call's."""
    module = sys.modules.get("pyopencl.array")
    if module is None:
        return Host(context)
    model, any_on_host = None, False
    for array in arrays:
        if isinstance(array, module.Array):
            if model is None or model.queue is None:
                model = array
        elif array is not None:
            any_on_host = True
    if model is None:
        return Host(context)
    if any_on_host:
        raise TypeError("a call takes PyOpenCL arrays or host arrays, but not both")
    return OnDevice(context, model)
