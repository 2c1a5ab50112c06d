"""Devices, and the contexts that hold programs and scratch memory for them."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from numpy.typing import DTypeLike

from . import _native
from ._dtypes import element_type
from ._errors import InvalidArgument


class Device(NamedTuple):
    name: str
    platform: str
    driver: str
    kind: str
    memory: int
    has_fp64: bool


def devices() -> list[Device]:
    """Every device of every platform. A device's index in this list selects it."""
    return [Device(*facts) for facts in _native.devices()]


class Context:
    """Programs and scratch memory on one queue. Any thread may use it.

    It runs on `queue`, a pyopencl.CommandQueue, or else on a queue of its own on `device`, which
    is an index or part of a name. The other options are those of the C++ ContextOptions.
    """

    def __init__(
        self,
        device: int | str = "",
        *,
        queue: Any = None,
        kernels: Literal["automatic", "cpu", "local", "subgroup", "clblast"] = "automatic",
        emulate_double: bool = False,
        flush_denormals: bool = False,
        tuning_file: str | os.PathLike[str] = "",
        log: bool = False,
        verify: bool = False,
        scratch_limit: int = 0,
        cache_directory: str | os.PathLike[str] = "",
        no_disk_cache: bool = False,
        bundle_file: str | os.PathLike[str] = "",
        no_compile: bool = False,
        no_fallback: bool = False,
    ) -> None:
        if not isinstance(device, int | str):
            raise TypeError("device is an index or part of a name. Pass a queue as queue=")
        if queue is not None and (device != "" or not hasattr(queue, "flush")):
            raise TypeError("queue must be a pyopencl.CommandQueue, which decides the device")
        families = _native.Kernels.__members__
        if kernels not in families:
            raise InvalidArgument(f"kernels is {kernels!r}, but must be one of {list(families)}")
        options = _native.ContextOptions()
        for name, value in {
            "device": str(device),
            "kernels": families[kernels],
            "emulate_double": emulate_double,
            "flush_denormals": flush_denormals,
            "tuning_file": os.fsencode(tuning_file),
            "log": log,
            "verify": verify,
            "scratch_limit": scratch_limit,
            "cache_directory": os.fsencode(cache_directory),
            "no_disk_cache": no_disk_cache,
            "bundle_file": os.fsencode(bundle_file),
            "no_compile": no_compile,
            "no_fallback": no_fallback,
        }.items():
            setattr(options, name, value)
        self.queue = queue
        self._native = _native.Context(queue, options)

    @property
    def device(self) -> Device:
        return Device(*self._native.device())

    @property
    def emulates_double(self) -> bool:
        """Whether float64 runs in pairs of floats here."""
        return self._native.emulates_double()

    @property
    def fallbacks(self) -> list[str]:
        """The reason for each switch that the context has made to other kernels."""
        return self._native.fallbacks()

    def finish(self) -> None:
        """Waits for everything in the queue."""
        self._native.finish()

    def release_scratch(self) -> None:
        self._native.release_scratch()

    def warm_up(self, operations: Sequence[str] = (), dtypes: Sequence[DTypeLike] = ()) -> None:
        """Builds the programs of operations such as "gemm" now. An empty list stands for all."""
        types = [_native.Type.__members__[element_type(dtype).name] for dtype in dtypes]
        self._native.warm_up(operations, types)


@cache
def default_context() -> Context:
    return Context()


# A context retains its queue, so no other queue can come to have that address.
@lru_cache(maxsize=8)
def context_of_queue(address: int) -> Context:
    import pyopencl

    return Context(queue=pyopencl.CommandQueue.from_int_ptr(address))


def release_contexts() -> None:
    """Lets go of the contexts that cltile made by itself, with their memory and queues."""
    default_context.cache_clear()
    context_of_queue.cache_clear()
