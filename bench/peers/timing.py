"""One round's time for a call, and for the floor."""

import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .cases import LIBRARY
from .problem import Problem

_ROUND_SECONDS = 0.05
_BATCH_SECONDS = 1e-4  # short calls are timed in batches, so that reading the clock costs nothing
_LONG_CALL_SECONDS = 0.1  # a call this long gains nothing from a warm-up, so it runs once


def seconds_per_call(call: Callable[[], object], calls: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        call()
    return (time.perf_counter() - start) / calls


def median_seconds(call: Callable[[], object]) -> float:
    warm_up = seconds_per_call(call)
    if warm_up > _LONG_CALL_SECONDS:
        return warm_up
    samples = [seconds_per_call(call)]
    batch = int(_BATCH_SECONDS / samples[0]) + 1
    deadline = time.perf_counter() + _ROUND_SECONDS
    while len(samples) < 3 or time.perf_counter() < deadline:
        samples.append(seconds_per_call(call, batch))
    return statistics.median(samples)


def wait_until_other_threads_sleep() -> None:
    while sum(map(_is_running, Path("/proc/self/task").iterdir())) > 1:
        time.sleep(0.002)


def _is_running(thread: Path) -> bool:
    try:
        return "State:\tR" in (thread / "status").read_text()
    except OSError:  # the thread has just ended
        return False


def floor_seconds(problem: Problem, threads: int) -> float:
    buffers = np.array([(array.ctypes.data, array.nbytes) for array in problem.touched], np.uint64)
    return float(LIBRARY.FloorSeconds(ctypes.c_void_p(buffers.ctypes.data), len(buffers), threads))
