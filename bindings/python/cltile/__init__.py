"""Matrix products, inverses and solutions on OpenCL devices, for NumPy and PyOpenCL arrays."""

from . import _native
from ._context import Context, Device, devices, release_contexts
from ._elements import add, copy, diagonal, fill, set_identity
from ._errors import (
    BuildError,
    DeviceError,
    Error,
    InvalidArgument,
    MatrixError,
    NotFiniteError,
    OutOfMemory,
    SingularError,
    Unsupported,
    VerifyError,
)
from ._linalg import Factors, SlogdetResult, factor, inv, slogdet, solve, svdvals
from ._products import matmul, row_dots
from ._reports import Reports
from ._updates import (
    hermitian_rank1_update,
    hermitian_rank_k_update,
    rank1_update,
    symmetric_rank1_update,
    symmetric_rank_k_update,
    update_inverse,
)

__version__ = _native.version

__all__ = [
    "BuildError",
    "Context",
    "Device",
    "DeviceError",
    "Error",
    "Factors",
    "InvalidArgument",
    "MatrixError",
    "NotFiniteError",
    "OutOfMemory",
    "Reports",
    "SingularError",
    "SlogdetResult",
    "Unsupported",
    "VerifyError",
    "add",
    "copy",
    "devices",
    "diagonal",
    "factor",
    "fill",
    "hermitian_rank1_update",
    "hermitian_rank_k_update",
    "inv",
    "matmul",
    "rank1_update",
    "release_contexts",
    "row_dots",
    "set_identity",
    "slogdet",
    "solve",
    "svdvals",
    "symmetric_rank1_update",
    "symmetric_rank_k_update",
    "update_inverse",
]
