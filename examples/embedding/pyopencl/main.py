"""Multiplies PyOpenCL arrays through cltile's C interface: python3 main.py PATH/libcltile.so"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_void_p

import numpy as np
import pyopencl as cl
import pyopencl.array

TYPES = ["float32", "float64", "complex64", "complex128", "float16"]  # in cltile_type's order
ROW_MAJOR, COL_MAJOR = 0, 1


class Scalar(ctypes.Structure):
    _fields_ = [("re", c_double), ("im", c_double)]


class Matrix(ctypes.Structure):
    _fields_ = [
        ("buffer", c_void_p),
        ("type", c_int),
        ("layout", c_int),
        *[(name, c_size_t) for name in ("rows", "cols", "ld", "offset", "batch", "batch_stride")],
        ("conjugate", c_int),
    ]


def view(array: pyopencl.array.Array) -> Matrix:
    """Describes a 2-D array in C or Fortran order, or a block of one, without copying it."""
    down, across = (stride // array.dtype.itemsize for stride in array.strides)
    if min(down, across) != 1:
        raise ValueError("either the rows or the columns must be contiguous")
    by_rows = across == 1 and down >= array.shape[1]
    return Matrix(
        buffer=array.base_data.int_ptr,
        type=TYPES.index(array.dtype.name),
        layout=ROW_MAJOR if by_rows else COL_MAJOR,
        rows=array.shape[0],
        cols=array.shape[1],
        ld=down if by_rows else across,
        offset=array.offset // array.dtype.itemsize,
        batch=1,
    )


cltile = ctypes.CDLL(sys.argv[1])
cltile.cltile_last_error.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(cltile.cltile_last_error().decode())


queue = cl.CommandQueue(cl.create_some_context(interactive=False))
context = c_void_p()
check(cltile.cltile_context_create(c_void_p(queue.int_ptr), None, byref(context)))

numbers = np.arange(20, dtype=np.float32).reshape(4, 5)
a = pyopencl.array.to_device(queue, numbers)[1:3, 2:5]
b = pyopencl.array.to_device(queue, np.asfortranarray(numbers[:3, :2]))
c = pyopencl.array.empty(queue, (2, 2), np.float32)
left, right, product = (byref(view(array)) for array in (a, b, c))
check(cltile.cltile_gemm(context, Scalar(1), left, right, Scalar(0), product, None))
print("product:", *(f"{element:g}" for element in c.get().flat))

cltile.cltile_context_destroy(context)
