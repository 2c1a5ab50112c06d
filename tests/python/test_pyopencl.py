"""PyOpenCL arrays: used where they lie, in the order of their events."""

import faulthandler
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyopencl as cl
import pytest
from numpy.random import Generator
from pyopencl.array import to_device
from samples import assert_matches, invertible, numbers

import cltile


@pytest.fixture
def gate(queue: Any) -> Iterator[Any]:
    """An event that the test completes. A call that waited for it instead would hang."""
    faulthandler.dump_traceback_later(600, exit=True)
    yield cl.UserEvent(queue.context)
    faulthandler.cancel_dump_traceback_later()


def open_gate(gate: Any) -> None:
    gate.set_status(cl.command_execution_status.COMPLETE)


def test_blocks_transposes_and_steps(rng: Generator, queue: Any) -> None:
    host = numbers(rng, (4, 3, 6, 6))
    device = to_device(queue, host)
    parts = [
        np.s_[0, 1, 1:5, 2:6],
        np.s_[1:3, :1, :4, 1:5],
        np.s_[:1, ::2, 2:, :4],
        np.s_[2, 1::-1, :4, :4],
        np.s_[3, 0, 1:5, 2],
        np.s_[3, 1, 2, 4:0:-1],
    ]
    for left in parts:
        for right in parts:
            product = cltile.matmul(device[left], device[right])
            assert product.queue is queue
            assert_matches(product.get()[()], host[left] @ host[right])
    assert_matches(cltile.matmul(device[0, 0].T, device[1]).get(), host[0, 0].T @ host[1])


def test_out_changes_only_its_block(rng: Generator, queue: Any) -> None:
    host = numbers(rng, (8, 8))
    host[:4, :4] = invertible(rng, (4, 4))
    device = to_device(queue, host)
    corner = device[:4, :4]
    assert cltile.inv(corner, out=corner) is corner
    cltile.matmul(corner, device[4:, :4], out=device[:4, 4:].T, beta=1)
    cltile.fill(cltile.diagonal(device[4:, 4:]), 7)
    host[:4, :4] = np.linalg.inv(host[:4, :4])
    host[:4, 4:] += (host[:4, :4] @ host[4:, :4]).T
    np.fill_diagonal(host[4:, 4:], 7)
    assert_matches(device.get(), host)


@pytest.mark.parametrize("shape", [(2, 3, 4, 4), (0, 4, 4), (2, 0, 0)])
def test_linear_algebra(rng: Generator, queue: Any, shape: tuple[int, ...]) -> None:
    a, b = invertible(rng, shape), numbers(rng, (*shape[:-1], 2))
    on_a, on_b = to_device(queue, a), to_device(queue, b)
    reports = cltile.Reports()
    assert_matches(cltile.inv(on_a, reports=reports).get(), np.linalg.inv(a))
    assert reports.error.shape == shape[:-2] and np.all(reports.error < 1e-5)
    assert_matches(cltile.solve(on_a, on_b).get(), np.linalg.solve(a, b))
    assert_matches(cltile.factor(on_a).solve(on_b).get(), np.linalg.solve(a, b))
    assert_matches(cltile.slogdet(on_a).logabsdet.get(), np.linalg.slogdet(a)[1])
    assert_matches(cltile.svdvals(on_a).get(), cltile.svdvals(a))


def test_failures(queue: Any) -> None:
    a = to_device(queue, np.ones((3, 3), np.float32))
    reports = cltile.Reports()
    assert np.isnan(cltile.inv(a, reports=reports).get()).all()
    assert reports.info != 0
    with pytest.raises(cltile.SingularError, match="singular in float"):
        cltile.inv(a, out=a, check=True)
    assert np.all(a.get() == 1)
    assert [part.get() for part in cltile.slogdet(a, check=True)] == [0, -np.inf]


def test_refusals(queue: Any) -> None:
    a = to_device(queue, np.ones((4, 4), np.float32))
    with pytest.raises(TypeError, match="not both"):
        cltile.matmul(a, np.ones((4, 4), np.float32))
    with pytest.raises(TypeError, match="not int32"):
        cltile.inv(to_device(queue, np.eye(2, dtype=np.int32)))
    with pytest.raises(ValueError, match="b is double"):
        cltile.matmul(a, to_device(queue, np.ones((4, 4))))
    with pytest.raises(ValueError, match="contiguous rows or columns"):
        cltile.inv(a[::2, ::2])
    with pytest.raises(ValueError, match="overlaps"):
        cltile.matmul(a, a, out=a)
    with pytest.raises(ValueError, match="no array has a queue"):
        cltile.inv(a.with_queue(None))
    with pytest.raises(ValueError, match="evenly spaced"):
        cltile.factor(to_device(queue, np.ones((3, 3, 2, 2), np.float32))[:, :2])


def test_calls_follow_events_and_never_wait(rng: Generator, queue: Any, gate: Any) -> None:
    a, x = invertible(rng, (4, 4)), numbers(rng, (4,))
    late, on_x = to_device(queue, np.zeros_like(a)), to_device(queue, x)
    total = to_device(queue, np.zeros_like(a))
    # Only the array's events say that another queue is yet to write it.
    other = cl.CommandQueue(queue.context)
    late.add_event(cl.enqueue_copy(other, late.data, a, wait_for=[gate], is_blocking=False))
    other.flush()
    inverse = cltile.inv(late, reports=cltile.Reports())
    updated = cltile.update_inverse(inverse, on_x, on_x)
    solution = cltile.factor(late).solve(on_x)
    for _ in range(30):
        cltile.add(total, late, out=total)
    assert len(total.events) == 1 and total.events[0] in late.events
    open_gate(gate)
    assert_matches(total.get(other), 30 * a)
    assert_matches(updated.get(other), np.linalg.inv(a + np.outer(x, x)))
    assert_matches(solution.get(other), np.linalg.solve(a, x))


def test_a_waiting_call_lets_other_threads_run(rng: Generator, queue: Any, gate: Any) -> None:
    host = invertible(rng, (4, 4))
    a = to_device(queue, host)
    a.add_event(gate)
    threading.Timer(0.05, open_gate, [gate]).start()
    assert_matches(cltile.inv(a, check=True).get(), np.linalg.inv(host))


def test_queues_are_let_go(queue: Any) -> None:
    queues = [cl.CommandQueue(queue.context) for _ in range(12)]
    for each in queues:
        nothing = to_device(each, np.empty((0, 0), np.float32))
        cltile.matmul(nothing, nothing).finish()
    assert queues[0].reference_count < queues[-2].reference_count
    cltile.release_contexts()
    assert queues[0].reference_count == queues[-2].reference_count
