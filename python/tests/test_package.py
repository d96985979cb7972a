import importlib.metadata
import importlib.resources
import sys
import threading

import numpy as np
import pytest
from forms import DLPack, OldDLPack
from support import assert_same

import aicpu


def test_version_and_types_are_installed():
    assert aicpu.__version__ == importlib.metadata.version("aicpu")
    assert importlib.resources.files(aicpu).joinpath("py.typed").is_file()


def test_thread_counts_give_the_same_bits():
    rng = np.random.default_rng(5)
    inputs = rng.random((500, 500)), rng.integers(0, 500, (500, 500)), rng.random((500, 500))
    default, results = aicpu.get_num_threads(), []
    for count in (1, 7):
        aicpu.set_num_threads(count)
        assert aicpu.get_num_threads() == count
        results.append(aicpu.scatter_elements(*inputs, 1, "add"))
    aicpu.set_num_threads(0)
    assert aicpu.get_num_threads() == default
    assert_same(*results)
    with pytest.raises(ValueError, match="count = 4294967297"):
        aicpu.set_num_threads(2**32 + 1)


def test_the_gil_is_released():
    """With forced switches off, the other thread can run only if an op lets it."""
    x, out = np.arange(1_000_000), np.empty(1_000_000, np.int64)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    other.start()
    go.set()
    released = any(aicpu.invert_permutation(x, out=out) is out and ran for _ in range(2000))
    sys.setswitchinterval(interval)
    other.join()
    assert released


@pytest.mark.parametrize("form", [np.asarray, DLPack, OldDLPack, lambda x: x[::-1]])
def test_calls_leak_no_reference(form):
    x = np.array([1, 0])
    before = sys.getrefcount(x)
    result = aicpu.invert_permutation(form(x))
    with pytest.raises(ValueError):
        aicpu.scatter_elements(form(x), [2], [0])
    assert sys.getrefcount(x) == before
    fresh = np.empty(2)
    assert sys.getrefcount(result) == sys.getrefcount(fresh)
