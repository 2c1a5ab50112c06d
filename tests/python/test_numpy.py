"""NumPy arrays, against NumPy."""

import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
from numpy.random import Generator
from samples import assert_matches, batches, invertible, numbers, scattered, size

import cltile

each_type = pytest.mark.parametrize("dtype", [np.float32, np.complex128])


def numpy_solve(a: Any, b: Any) -> Any:
    """NumPy 2's rule for vectors, in any version."""
    if b.ndim == 1:
        return numpy_solve(a, b[:, None])[..., 0]
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    return np.linalg.solve(*(np.broadcast_to(x, batch + x.shape[-2:]) for x in (a, b)))


@each_type
def test_matmul(rng: Generator, dtype: Any) -> None:
    for _ in range(150):
        (left, right), k = batches(rng), size(rng)
        a = numbers(rng, (k,) if rng.random() < 0.2 else (*left, size(rng), k), dtype)
        b = numbers(rng, (k,) if rng.random() < 0.2 else (*right, k, size(rng)), dtype)
        assert_matches(cltile.matmul(scattered(rng, a), scattered(rng, b)), a @ b)


@each_type
def test_inv_and_slogdet(rng: Generator, dtype: Any) -> None:
    for _ in range(40):
        n = size(rng)
        a = invertible(rng, (*batches(rng)[0], n, n), dtype)
        given, reports = scattered(rng, a), cltile.Reports()
        assert_matches(cltile.inv(given, reports=reports), np.linalg.inv(a))
        assert np.shape(reports.info) == a.shape[:-2] and not np.any(reports.info)
        if a.size:
            np.testing.assert_allclose(1 / reports.rcond, abs(np.linalg.cond(a, 1)), rtol=1e-3)
        for got, expected in zip(cltile.slogdet(given), np.linalg.slogdet(a), strict=True):
            assert_matches(got, expected)
        assert np.array_equal(given, a)


@each_type
def test_solve_and_factor(rng: Generator, dtype: Any) -> None:
    for _ in range(60):
        (left, right), n = batches(rng), size(rng)
        a = invertible(rng, (*left, n, n), dtype)
        b = numbers(rng, (n,) if rng.random() < 0.3 else (*right, n, size(rng)), dtype)
        expected = numpy_solve(a, b)
        got = cltile.solve(scattered(rng, a), scattered(rng, b), reports=cltile.Reports())
        assert_matches(got, expected)
        batch = expected.shape[: -min(b.ndim, 2)]
        whole = a if np.prod(left) == 1 else np.broadcast_to(a, (*batch, n, n))
        assert_matches(cltile.factor(whole).solve(scattered(rng, b)), expected)


def test_factors_keep_their_precision_and_batch(rng: Generator) -> None:
    a, b = invertible(rng, (2, 3, 3)), numbers(rng, (3,), np.complex128)
    factors = cltile.factor(a)
    assert_matches(factors.solve(b), numpy_solve(a, b).astype(np.complex64))
    assert_matches(factors.solve([1, 2, 3]), numpy_solve(a, np.array([1, 2, 3], np.float32)))
    with pytest.raises(ValueError, match="cannot repeat"):
        factors.solve(np.ones((4, 1, 3, 1)))


def test_positive_definite(rng: Generator) -> None:
    x, b = numbers(rng, (2, 4, 4)), numbers(rng, (4,))
    a = x + x.swapaxes(1, 2) + 9 * np.eye(4, dtype=x.dtype)
    calls: list[Callable[[Any], Any]] = [
        lambda a: cltile.inv(a, positive_definite=True),
        lambda a: cltile.solve(a, b, positive_definite=True),
        lambda a: cltile.factor(a, positive_definite=True).solve(b),
        lambda a: cltile.slogdet(a, positive_definite=True).logabsdet,
    ]
    results = [np.linalg.inv(a), numpy_solve(a, b), numpy_solve(a, b), np.linalg.slogdet(a)[1]]
    for call, expected in zip(calls, results, strict=True):
        assert_matches(call(a), expected)
        with pytest.raises(cltile.SingularError, match="positive definite") as caught:
            call(-a)
        assert caught.value.causes == ["not_positive_definite"] * 2


def test_svdvals(rng: Generator) -> None:
    for _ in range(30):
        a = numbers(rng, (*batches(rng)[0], size(rng), size(rng)))
        empty = np.zeros((*a.shape[:-2], min(a.shape[-2:])), a.dtype)
        expected = np.linalg.svd(a, compute_uv=False) if a.size else empty
        assert_matches(cltile.svdvals(scattered(rng, a)), expected)
    with pytest.raises(cltile.NotFiniteError, match="holds a NaN"):
        cltile.svdvals(np.full((3, 3), np.nan, np.float32))


def test_updates(rng: Generator) -> None:
    for _ in range(15):
        (left, right), n = batches(rng), size(rng)
        a = invertible(rng, (*left, n, n), np.complex128)
        x, y = numbers(rng, (*right, n), a.dtype), numbers(rng, (n,), a.dtype)
        given, column = scattered(rng, a), x[..., None]
        changed = 0.9 * a + 0.25j * column * y.conj()
        got = cltile.update_inverse(np.linalg.inv(a), x, y, 0.25j, beta=0.9, conjugate_y=True)
        assert_matches(got, np.linalg.inv(changed))
        assert_matches(cltile.rank1_update(given, x, y, 2), a + 2 * column * y)
        outer = column * x[..., None, :]
        assert_matches(cltile.symmetric_rank1_update(given, x), a + np.triu(outer))
        got = cltile.symmetric_rank_k_update(given, column, 2, lower=True)
        assert_matches(got, a + 2 * np.tril(outer))
        real, outer = a.real + 0j, column * x[..., None, :].conj()
        assert_matches(cltile.hermitian_rank1_update(real, x, lower=True), real + np.tril(outer))
        assert_matches(cltile.hermitian_rank_k_update(real, column), real + np.triu(outer))
        assert np.array_equal(given, a)


def test_elements(rng: Generator) -> None:
    for _ in range(40):
        a, b = (numbers(rng, shape) for shape in batches(rng))
        expected = (2 * a.astype(float) - b).astype(np.float32)
        assert_matches(cltile.add(scattered(rng, a), b, alpha=2, beta=-1), expected)
    a, b = numbers(rng, (2, 3, 4)), numbers(rng, (3, 4))
    assert_matches(cltile.row_dots(a, b), (a * b).sum(axis=-1))
    assert_matches(cltile.copy(a.T, dtype=np.float64), a.T.astype(np.float64))
    assert np.array_equal(cltile.set_identity(b), np.eye(3, 4))
    cltile.fill(cltile.diagonal(b), 5)
    assert np.array_equal(b, 5 * np.eye(3, 4))


def test_result_types(rng: Generator) -> None:
    a = invertible(rng, (3, 3))
    whole = np.array([[100, -7, 3], [2, 90, 1], [5, 4, 80]], np.int8)
    assert_matches(cltile.inv(whole.tolist()), np.linalg.inv(whole))
    assert_matches(cltile.matmul(a, whole), a @ whole)
    assert_matches(cltile.matmul(a, a.astype(float)), a @ a.astype(float))
    half = numbers(rng, (3, 3), np.float16)
    assert_matches(cltile.matmul(half, half), half @ half)
    for exact in (whole, whole > 4, whole.astype(np.int64) * 1000):
        product = cltile.matmul(exact, exact)
        assert product.dtype == exact.dtype and np.array_equal(product, exact @ exact)
    with pytest.raises(ValueError, match="would be rounded"):
        cltile.matmul([2**40 + 1], [2**20 + 1])
    for refused in (half, a.astype(object), a.astype(str), np.ma.masked_greater(a, 0)):
        with pytest.raises(TypeError):
            cltile.inv(refused)


def test_out(rng: Generator) -> None:
    a, b, c = (numbers(rng, (4, 4), np.complex128) for _ in range(3))
    for out in (c.copy(), c.T.copy().T, np.repeat(c, 2, axis=1)[:, ::2]):
        assert cltile.matmul(a, b, out, alpha=2j, beta=3, conjugate_a=True) is out
        assert_matches(out, 2j * a.conj() @ b + 3 * c)
    assert_matches(cltile.matmul(a.real, b.real, c.copy(), beta=1), a.real @ b.real + c)
    expected = a @ a
    assert_matches(cltile.matmul(a, a, out=a), expected)
    with pytest.raises(ValueError, match=r"shape \(4, 4\), but out has \(2, 4, 4\)"):
        cltile.matmul(a, b, out=np.empty((2, 4, 4), complex))
    with pytest.raises(TypeError, match="cannot hold"):
        cltile.matmul(a, b, out=np.empty((4, 4)))


def test_failures(rng: Generator) -> None:
    a = invertible(rng, (3, 3, 3))
    a[1, :, 0], a[2, 1, 1] = 0, np.nan
    out = np.ones_like(a)
    with pytest.raises(np.linalg.LinAlgError, match="2 of 3 matrices failed") as caught:
        cltile.inv(a, out=out)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, cltile.SingularError)
    assert error.causes == ["none", "singular", "not_finite"]
    assert list(error.reports["info"] != 0) == [False, True, True]
    assert np.all(out == 1)
    unchecked = cltile.inv(a, check=False)
    assert_matches(unchecked[0], np.linalg.inv(a[0]))
    assert np.isnan(unchecked[1:]).all()

    sign, logarithm = cltile.slogdet(a)
    assert_matches(logarithm[0], np.linalg.slogdet(a[0])[1])
    assert (sign[1], logarithm[1]) == cltile.slogdet(a[1]) == (0, -np.inf)
    assert np.isnan(logarithm[2])

    identity = np.eye(3, dtype=complex)
    with pytest.raises(cltile.SingularError, match="update_inverse"):
        cltile.update_inverse(identity, [1, 0, 0], [1, 0, 0], -1, out=identity)
    assert np.array_equal(identity, np.eye(3))


def test_refusals() -> None:
    with pytest.raises(ValueError, match="a is 9×6, so b needs 6 rows"):
        cltile.matmul(np.ones((9, 6)), np.ones((450, 6)))
    with pytest.raises(np.linalg.LinAlgError, match="must be square"):
        cltile.inv(np.ones((2, 3)))
    with pytest.raises(np.linalg.LinAlgError, match="2 or more dimensions"):
        cltile.inv(np.ones(3))
    with pytest.raises(ValueError, match="do not broadcast"):
        cltile.matmul(np.ones((2, 1, 1)), np.ones((3, 1, 1)))
    with pytest.raises(cltile.Error, match="no such gadget"):
        cltile.Context("no such gadget")


def test_refinement_gains_digits() -> None:
    hilbert = (1 / (1 + np.add.outer(np.arange(4), np.arange(4)))).astype(np.float32)
    exact = np.linalg.inv(hilbert.astype(float))
    plain, refined = (abs(cltile.inv(hilbert, refine=r) - exact).max() for r in (False, True))
    assert refined < 2e-7 * abs(exact).max() < plain


def test_a_context_has_its_options(rng: Generator, capfd: pytest.CaptureFixture[str]) -> None:
    chosen = cltile.Context().device
    context = cltile.Context(cltile.devices().index(chosen), log=True)
    assert context.device == chosen
    x = numbers(rng, (7, 3))
    gram = cltile.matmul(x.T, x, context=context)
    assert np.array_equal(gram, gram.T)
    context.finish()
    log = capfd.readouterr().err
    assert "gemm(" in log and log.count("upload(") == 1
    assert context.fallbacks == []
    with pytest.raises(cltile.BuildError):
        cltile.Context(no_compile=True, no_disk_cache=True).warm_up(["gemm"], [np.float32])


def test_threads(rng: Generator) -> None:
    matrices = invertible(rng, (40, 4, 4))
    with ThreadPoolExecutor(4) as pool:
        assert_matches(np.array(list(pool.map(cltile.inv, matrices))), np.linalg.inv(matrices))
