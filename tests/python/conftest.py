import zlib
from typing import Any

import numpy as np
import pyopencl as cl
import pytest

import cltile


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(request.node.name.encode()))


@pytest.fixture(scope="session")
def queue() -> Any:
    """A queue of PyOpenCL's own, on the device that cltile chooses."""
    name = cltile.Context().device.name
    found = [d for platform in cl.get_platforms() for d in platform.get_devices() if d.name == name]
    return cl.CommandQueue(cl.Context(found[:1]))
