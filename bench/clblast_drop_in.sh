#!/usr/bin/env bash
# clblast_drop_in.sh LIBDIR: times pygpu's BLAS on the first OpenCL device, on CLBlast and on the
# drop-in in LIBDIR. It prints the median of 9 calls in milliseconds, after one that builds the kernels.
set -euo pipefail

for folder in "" "$1/cltile/clblast"; do
  echo "${folder:-CLBlast}"
  LD_LIBRARY_PATH=$folder /usr/bin/python3 - <<'PYTHON'
import timeit
import numpy
import pygpu
from pygpu import blas

context = pygpu.init("opencl0:0")
def array(*shape, dtype="float32"):
    return pygpu.array(numpy.random.rand(*shape).astype(dtype), context=context)

def report(name, call):
    times = timeit.repeat(lambda: call().sync(), number=1, repeat=10)[1:]
    print(f"  {name:20}{numpy.median(times) * 1e3:9.3f}")

for n, dtype in (32, "float32"), (256, "float32"), (1024, "float32"), (1024, "float64"):
    a, b, c = (array(n, n, dtype=dtype) for _ in range(3))
    report(f"gemm {dtype} {n}", lambda: blas.gemm(1, a, b, 1, c, overwrite_c=True))
a, x, y = array(4096, 4096), array(4096), array(4096)
report("gemv 4096", lambda: blas.gemv(1, a, x, 1, y, overwrite_y=True))
report("ger 4096", lambda: blas.ger(1, x, y, a, overwrite_a=True))
x, y = array(1 << 22), array(1 << 22)
report("dot 2^22", lambda: blas.dot(x, y))
PYTHON
done
