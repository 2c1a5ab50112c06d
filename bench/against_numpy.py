"""Times what cltile_benchmarks has no case for, beside NumPy, at a small and a large size.

Each job goes through the C interface or the command, and its answer is checked against NumPy's.
It needs NumPy 2.
"""

import argparse
import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from ctypes import byref, c_double, c_int, c_size_t, c_void_p
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TYPES = "fdFDe"  # NumPy's codes, in cltile_type's order
CL_MEM_COPY_HOST_PTR, CL_QUEUE_CONTEXT = 0x20, 0x1090
random = np.random.default_rng(0)
opencl = ctypes.CDLL("libOpenCL.so.1")
opencl.clCreateBuffer.restype = c_void_p


def fields(kind: Any, names: str) -> list[Any]:
    return [(name, kind) for name in names.split()]


class Matrix(ctypes.Structure):
    _fields_ = (
        ("buffer", c_void_p),
        *fields(c_int, "type layout"),
        *fields(c_size_t, "rows cols ld offset batch batch_stride"),
        ("conjugate", c_int),
    )


class Vector(ctypes.Structure):
    _fields_ = (
        ("buffer", c_void_p),
        ("type", c_int),
        *fields(c_size_t, "size offset inc batch batch_stride"),  # no increment here is negative
        ("conjugate", c_int),
    )


class Scalar(ctypes.Structure):
    _fields_ = (("re", c_double), ("im", c_double))


class Contest(NamedTuple):
    ours: Callable[[], object]
    theirs: Callable[[], object]
    answers: Callable[[], tuple[Array, Array]]  # once both have run


def normal(code: str, *shape: int) -> Array:
    values = random.standard_normal(shape)
    return (values + 1j * random.standard_normal(shape) if code in "FD" else values).astype(code)


class Device:
    """A cltile_context, and the buffers of one job."""

    def __init__(self, library: Path) -> None:
        self.library, self.context, self.opencl = ctypes.CDLL(str(library)), c_void_p(), c_void_p()
        self.library.cltile_last_error.restype = ctypes.c_char_p
        self.library.cltile_context_queue.restype = c_void_p
        self.check(self.library.cltile_context_create(None, None, byref(self.context)))
        self.queue = c_void_p(self.library.cltile_context_queue(self.context))
        size = c_size_t(ctypes.sizeof(self.opencl))
        opencl.clGetCommandQueueInfo(self.queue, CL_QUEUE_CONTEXT, size, byref(self.opencl), None)
        self.buffers: list[int] = []

    def check(self, status: int) -> None:
        if status != 0:
            sys.exit(self.library.cltile_last_error().decode())

    def release(self) -> None:
        while self.buffers:
            opencl.clReleaseMemObject(c_void_p(self.buffers.pop()))

    def matrix(self, view: Array, conjugate: bool = False) -> Matrix:
        """The same view of a copy of its memory. It must start where that does."""
        whole = view if view.base is None else view.base
        size, flags = c_size_t(whole.nbytes), c_size_t(CL_MEM_COPY_HOST_PTR)
        buffer = opencl.clCreateBuffer(self.opencl, flags, size, whole.ctypes, None)
        self.buffers.append(buffer)
        *_, batch, rows, cols = 1, *view.shape
        *_, stride, down, across = 0, *(step // view.itemsize for step in view.strides)
        code, layout, ld = TYPES.index(view.dtype.char), down < across, max(down, across)
        return Matrix(buffer, code, layout, rows, cols, ld, 0, batch, stride, conjugate)

    def vector(self, column: Array, conjugate: bool = False) -> Vector:
        m = self.matrix(column)
        return Vector(m.buffer, m.type, m.rows, 0, m.ld, m.batch, m.batch_stride, conjugate)

    def call(self, name: str, *arguments: object) -> Callable[[], None]:
        function = getattr(self.library, f"cltile_{name}")
        passed = [byref(a) if isinstance(a, Matrix | Vector) else a for a in arguments]

        def run() -> None:
            self.check(function(self.context, *passed, None))
            opencl.clFinish(self.queue)

        return run

    def fetch(self, view: Matrix | Vector, like: Array) -> Array:
        if isinstance(view, Vector):
            view = Matrix(view.buffer, view.type, 0, like.size, 1, 1, 0, 1)
        host = np.empty(like.shape, like.dtype)
        self.call("download", view, host.ctypes, c_size_t(host.nbytes), 0)()
        return host


def gemm(on: Device, n: int, code: str, adjoint: bool = False, ld: int = 1) -> Contest:
    a, b, c = (normal(code, n, ld * n)[:, :n] for _ in range(3))
    left, out = on.matrix(a.T if adjoint else a, adjoint), on.matrix(c)

    def theirs() -> None:
        if code == "e":  # NumPy's own product of halves is far slower
            np.copyto(c, a.astype("f") @ b.astype("f"))
        else:
            np.matmul(a.conj().T if adjoint else a, b, out=c)

    ours = on.call("gemm", Scalar(1), left, on.matrix(b), Scalar(0), out)
    return Contest(ours, theirs, lambda: (on.fetch(out, c), c))


def rank1(on: Device, n: int) -> Contest:
    a, x, y = normal("F", n, n), normal("F", n, 3)[:, :1], normal("F", n, 3)[:, :1]
    out = on.matrix(a)
    ours = on.call("rank1_update", Scalar(1), on.vector(x), on.vector(y, True), out)
    return Contest(ours, lambda: np.add(a, x * y.conj().T, out=a), lambda: (on.fetch(out, a), a))


def invert(on: Device, n: int, code: str) -> Contest:
    a = normal(code, n, n) + 4 * n**0.5 * np.eye(n, dtype=code)
    out, theirs = on.matrix(a), partial(np.linalg.inv, a)
    ours = on.call("invert", on.matrix(a), out, None, (c_double * 3)())  # room for a report
    return Contest(ours, theirs, lambda: (on.fetch(out, a), theirs()))


def singular_values(on: Device, *shape: int) -> Contest:
    a = normal("d", *shape)
    values = np.empty((*shape[:-2], shape[-1], 1))
    out, theirs = on.vector(values), partial(np.linalg.svdvals, a)
    ours = on.call("singular_values", on.matrix(a), out)
    return Contest(ours, theirs, lambda: (on.fetch(out, values)[..., 0], theirs()))


def operand(n: int, code: str, form: str) -> Array:
    if form == "strided":
        return normal(code, n * n, 3)[:, :1]
    return normal(code, n, n).T if form in ("transposed", "adjoint") else normal(code, n, n)


def copy(on: Device, n: int, codes: str, form: str = "") -> Contest:
    a = operand(n, codes[0], form)
    b = np.zeros(a.shape, codes[1])
    out = on.matrix(b)
    theirs = partial(np.conjugate, a, b) if form == "adjoint" else partial(np.copyto, b, a)
    ours = on.call("copy", on.matrix(a, form == "adjoint"), out)
    return Contest(ours, theirs, lambda: (on.fetch(out, b), b))


def upload(on: Device, n: int, form: str = "") -> Contest:
    a = operand(n, "f", form)
    host, out = normal("f", *a.shape), on.matrix(a)
    ours = on.call("upload", host.ctypes, c_size_t(host.nbytes), 0, out)
    return Contest(ours, partial(np.copyto, a, host), lambda: (on.fetch(out, a), a))


def download(on: Device, n: int, form: str = "") -> Contest:
    a = operand(n, "f", form)
    host, copied = np.zeros(a.shape, "f"), np.zeros(a.shape, "f")
    ours = on.call("download", on.matrix(a), host.ctypes, c_size_t(host.nbytes), 0)
    return Contest(ours, partial(np.copyto, copied, a), lambda: (host, copied))


def command(program: Path, folder: Path, words: str, expression: str, *inputs: Array) -> Contest:
    """Whole processes, from .npy files to another."""
    files = [folder / f"{name}.npy" for name in "ab"[: len(inputs)]]
    for file, values in zip(files, inputs, strict=True):
        np.save(file, values)
    ours, theirs = folder / "ours.npy", folder / "theirs.npy"
    loads = "".join(f"{file.stem} = np.load({str(file)!r}); " for file in files)
    script = f"import numpy as np; {loads}np.save({str(theirs)!r}, {expression})"
    run = partial(subprocess.run, check=True, capture_output=True)
    return Contest(
        partial(run, [program, *words.split(), *files, "-o", ours]),
        partial(run, [sys.executable, "-c", script]),
        lambda: (np.load(ours).squeeze(), np.load(theirs)),
    )


Job = tuple[str, tuple[int, int], Callable[[int], Contest]]


def jobs(on: Device, emulating: Device, run: Callable[..., Contest]) -> Iterator[Job]:
    cubic, square = (32, 1000), (32, 2000)
    yield "gemm, complex float", cubic, lambda n: gemm(on, n, "F")
    yield "gemm, complex double, AᴴB", cubic, lambda n: gemm(on, n, "D", adjoint=True)
    yield "gemm, float, ld = 3n", cubic, lambda n: gemm(on, n, "f", ld=3)
    yield "gemm, half", cubic, lambda n: gemm(on, n, "e")
    yield "gemm, emulated double", (32, 500), lambda n: gemm(emulating, n, "d")
    yield "rank-1, complex float, xyᴴ, inc = 3", square, lambda n: rank1(on, n)
    yield "invert, complex double", (32, 500), lambda n: invert(on, n, "D")
    yield "invert, emulated double", (32, 500), lambda n: invert(emulating, n, "d")
    yield "singular values, 100n×n", (10, 200), lambda n: singular_values(on, 100 * n, n)
    yield "singular values, n of 4×4", (10, 10000), lambda n: singular_values(on, n, 4, 4)
    yield "singular values, n of 32×32", (10, 1000), lambda n: singular_values(on, n, 32, 32)
    for name, codes in ("float to double", "fd"), ("float to half", "fe"), ("half to float", "ef"):
        yield f"copy, {name}", square, partial(copy, on, codes=codes)
    yield "copy, complex float, Aᴴ", square, lambda n: copy(on, n, "FF", "adjoint")
    for form in "plain", "transposed", "strided":
        yield f"copy, {form}", square, partial(copy, on, codes="ff", form=form)
        yield f"upload, {form}", square, partial(upload, on, form=form)
        yield f"download, {form}", square, partial(download, on, form=form)

    def on_files(words: str, expression: str, code: str, count: int = 1, height: int = 1) -> Any:
        return lambda n: run(words, expression, *normal(code, count, height * n, n))

    values = "np.linalg.svdvals(a)"
    yield "`cltile gemm`, complex float", cubic, on_files("gemm", "a @ b", "F", 2)
    yield "`cltile invert`, complex double", cubic, on_files("invert", "np.linalg.inv(a)", "D")
    yield (
        "`cltile singular-values`, 100n×n",
        (10, 200),
        on_files("singular-values", values, "d", 1, 100),
    )
    yield (
        "`cltile print`, double to half",
        square,
        on_files("print --type half", "a.astype('e')", "d"),
    )


def best_call(call: Callable[[], object]) -> float:
    """One turn, as cltile_benchmarks takes it. Then OpenBLAS's threads may stop spinning."""
    seconds: list[float] = []
    while sum(seconds) < (0.1 if len(seconds) < 5 else 0.02):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    for _ in range(100):
        start = time.process_time()
        time.sleep(0.004)
        if time.process_time() - start < 2e-4:
            break
    return min(seconds)


def measure(name: str, contest: Contest) -> tuple[float, float]:
    """cltile's milliseconds, and its speed over NumPy's."""
    contest.ours()
    contest.theirs()
    found, expected = contest.answers()
    tolerance = np.finfo(expected.dtype).eps ** 0.6 * np.abs(expected).max()
    if not np.abs(found - expected).max() <= tolerance:
        sys.exit(f"{name}: the answer differs from NumPy's")
    ours, theirs = np.min(
        [(best_call(contest.ours), best_call(contest.theirs)) for _ in range(3)], 0
    )
    return 1e3 * ours, theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with bin/cltile and lib/libcltile.so")
    parser.add_argument("--only", default="", metavar="REGEX", help="the jobs whose names match")
    parser.add_argument("--json", type=Path, help="write the figures here, for tables.py")
    options = parser.parse_args()
    library = options.build.resolve() / "lib" / "libcltile.so"
    native = Device(library)
    os.environ["CLTILE_EMULATE_DOUBLE"] = "1"
    emulating = Device(library)
    del os.environ["CLTILE_EMULATE_DOUBLE"]

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        run = partial(command, options.build / "bin" / "cltile", Path(folder))
        for name, sizes, contest_at in jobs(native, emulating, run):
            if not re.search(options.only, name):
                continue
            small, large = (measure(name, contest_at(n)) for n in sizes)
            native.release()
            emulating.release()
            print(f"{name:36}", *(f"{ms:9.3f} ms {ratio:6.2f}×" for ms, ratio in (small, large)))
            rows.append({"job": name, "sizes": sizes, "figures": [*small, *large]})
    if options.json:
        options.json.write_text(json.dumps({"jobs": rows}), encoding="utf-8")


if __name__ == "__main__":
    main()
