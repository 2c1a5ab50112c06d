"""The library's exceptions, each also the one that NumPy or Python would raise."""

from collections.abc import Sequence

import numpy as np
from numpy.linalg import LinAlgError

from . import _native

_REPORT = np.dtype([("info", np.int32), ("rcond", np.float64), ("error", np.float64)])


class Error(Exception):
    """The base of cltile's exceptions."""


class InvalidArgument(Error, LinAlgError, ValueError):
    """The call was refused, and changed nothing."""


class Unsupported(Error, RuntimeError):
    """The call is valid, but this device or these options cannot run it."""


class OutOfMemory(Error, MemoryError):
    """The device has too little memory, or the call is over the context's scratch limit."""


class DeviceError(Error, RuntimeError):
    """An OpenCL call failed, or there is no device."""


class BuildError(Error, RuntimeError):
    """A kernel could not be built or loaded."""


class VerifyError(Error, RuntimeError):
    """Verify mode found a wrong result."""


class MatrixError(Error, LinAlgError):
    """Some matrices have no result. `reports` and `causes` run over the flattened batch."""

    def __init__(
        self,
        message: str,
        reports: Sequence[tuple[int, float, float]] = (),
        causes: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.reports = np.array(list(reports), _REPORT)
        self.causes = list(causes)


class SingularError(MatrixError):
    """An elimination failed. The message and `causes` say why."""


class NotFiniteError(MatrixError):
    """A NaN or an infinity stood where an answer needs numbers."""


_BY_STATUS: dict[str, type[Error]] = {
    "invalid_argument": InvalidArgument,
    "unsupported": Unsupported,
    "singular": SingularError,
    "not_finite": NotFiniteError,
    "out_of_memory": OutOfMemory,
    "build_error": BuildError,
    "device_error": DeviceError,
    "verify_failed": VerifyError,
}


def from_library(
    status: _native.Status,
    message: bytes,
    reports: list[tuple[int, float, float]],
    causes: list[_native.Cause],
) -> Error:
    """What the extension raises for a C++ exception."""
    kind = _BY_STATUS.get(status.name, Error)
    text = message.decode(errors="replace")
    if issubclass(kind, MatrixError):
        return kind(text, reports, [cause.name for cause in causes])
    return kind(text)
