"""Times one problem in this process: aicpu, each form of each peer, and the floor, in alternation."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from . import timing, with_aicpu, with_numpy
from .cases import HALVES, Array
from .problem import Problem
from .results import FRAMEWORKS, Timings

_REDUCTIONS_THAT_ROUND = ("add", "mul", "mean")
_SET_UP_SECONDS = 0.25  # a first call may spend this long on set-up
_HOPELESS = 4  # a form this many times slower than the best framework is timed once
_BEHIND = 1.5  # a form this many times slower than the best of its library is timed for one round
_COMPILERS = ("numba", "jax")  # their first call compiles, so it says nothing of their speed


@dataclass
class _Contender:
    library: str
    form: str
    call: Callable[[], Any]
    to_numpy: Callable[[Any], Array] = np.asarray
    lone_call: float = math.inf  # the time of one call, which stands in until a round is timed
    best_median: float = math.inf

    @property
    def seconds(self) -> float:
        return self.best_median if self.best_median < math.inf else self.lone_call

    def __str__(self) -> str:
        return f"{self.library} {self.form}"


def _agrees(problem: Problem, result: Array, expected: Array, exactly: bool) -> bool:
    """Whether the result is right. With `exactly`, a real sum or product must have the expected bits too."""
    case = problem.case
    if result.size != expected.size:
        return False
    result, expected = result.ravel(), expected.ravel()
    if result.itemsize == expected.itemsize:  # a peer may have been given the bits alone
        result = result.view(expected.dtype)
    if case.op != "linspace":
        if np.array_equal(result.astype(expected.dtype, copy=False).view(np.uint8), expected.view(np.uint8)):
            return True
        rounds = case.reduction in _REDUCTIONS_THAT_ROUND and expected.dtype.kind not in "biu"
        # The expected bits of a complex product are not exact, as NumPy fuses its steps.
        if not rounds or (exactly and expected.dtype.kind != "c"):
            return False
    epsilon = {"float64": 1e-12, "float16": 2**-9, "bfloat16": 2**-6}.get(case.dtype, 2e-6)
    if case.op == "linspace":
        largest = max(abs(float(end)) for end in problem.inputs[:2])
        rtol, atol = 0.0, 1 if expected.dtype.kind in "iu" else epsilon * largest
    else:
        rtol = atol = max(epsilon, 1e-3)
        if case.dtype in HALVES:  # a peer may round every partial sum, and those can be larger than the total
            atol *= max(float(np.abs(expected.astype(np.float32)).max()), 1)
    wide = np.complex128 if expected.dtype.kind == "c" else np.float64
    step = 1 << 16
    return all(
        np.allclose(result[i : i + step].astype(wide), expected[i : i + step].astype(wide), rtol, atol)
        for i in range(0, expected.size, step)
    )


class Contest:
    def __init__(self, libraries: dict[str, ModuleType], threads: int) -> None:
        self._libraries = libraries
        self._threads = threads
        self._last_pool = ""

    def run(self, problem: Problem, rounds: int, rival_seconds: float) -> Timings:
        """`rival_seconds` is the frameworks' best time in other environments. Forms far behind it are timed less."""
        expected = with_numpy.expected(problem)
        on_tensors = problem.case.on_views and "torch" in self._libraries
        wrap = self._libraries["torch"].as_tensor if on_tensors else np.asarray
        ours = _Contender("aicpu", "", with_aicpu.call(problem, wrap))
        timings = Timings(correct=_agrees(problem, self._first_call(ours, problem)[0], expected, exactly=True))

        problem.reset()  # some peers copy the inputs now, and a call in place has changed one
        peers: list[_Contender] = []
        for peer in self._peers(problem):
            best = min([rival_seconds, *(other.seconds for other in peers if other.library in FRAMEWORKS)])
            try:
                result, peer.lone_call = self._first_call(peer, problem)
            except Exception as error:
                timings.left_out[str(peer)] = str(error).strip().partition("\n")[0][:200]
                continue
            if not _agrees(problem, result, expected, exactly=False):
                timings.left_out[str(peer)] = "gives another result"
                continue
            del result
            # A first call pays for set-up and fresh pages, so it has to be far behind to count.
            if peer.library in _COMPILERS or peer.seconds < 2 * _HOPELESS * best + _SET_UP_SECONDS:
                peer.lone_call = timing.seconds_per_call(peer.call)
            if peer.seconds < _HOPELESS * best + 1e-3:
                self._time_round(peer, problem)
            peers.append(peer)

        for finished in range(1, rounds + 1):
            self._time_round(ours, problem)
            timings.floor = min(timings.floor, timing.floor_seconds(problem, self._threads))
            best = min((peer.seconds for peer in peers), default=math.inf)
            if finished == rounds or best > _HOPELESS * rival_seconds:
                break
            best_framework = min([rival_seconds, *(peer.seconds for peer in peers if peer.library in FRAMEWORKS)])
            for peer in peers:
                best_form = min(other.seconds for other in peers if other.library == peer.library)
                if peer.seconds <= min(_BEHIND * best_form, _HOPELESS * best_framework):
                    self._time_round(peer, problem)
        timings.ours = ours.seconds
        timings.peers = {str(peer): peer.seconds for peer in peers}
        return timings

    def _peers(self, problem: Problem) -> list[_Contender]:
        # On views, NumPy competes only where PyTorch has no op of its own.
        numpy_competes = not problem.case.on_views or problem.case.op == "reshape"
        return [
            _Contender(name, form, call, getattr(library, "to_numpy", np.asarray))
            for name, library in self._libraries.items()
            if name != "numpy" or numpy_competes
            for form, call in problem.forms(library)
        ]

    def _first_call(self, contender: _Contender, problem: Problem) -> tuple[Array, float]:
        problem.reset()
        self._wait_for_quiet(contender)
        start = time.perf_counter()
        result = contender.call()
        seconds = time.perf_counter() - start
        # In place, JAX updates an array of its own.
        return problem.out if problem.case.in_place and contender.library != "jax" else contender.to_numpy(
            result
        ), seconds

    def _time_round(self, contender: _Contender, problem: Problem) -> None:
        if problem.case.in_place:
            problem.reset()
        self._wait_for_quiet(contender)
        contender.best_median = min(contender.best_median, timing.median_seconds(contender.call))
        if problem.case.in_place and not np.isfinite(problem.out[problem.updated_cells]).all():
            raise OverflowError(
                f"{problem.case.name}: a round of {contender} overflowed, so its time is not to be trusted"
            )

    def _wait_for_quiet(self, contender: _Contender) -> None:
        """Workers spin for a while after a call, and would take the cores of a contender that has other workers."""
        # Each ONNX Runtime session has workers of its own.
        pool = str(contender) if contender.library == "onnxruntime" else contender.library
        if pool != self._last_pool:
            timing.wait_until_other_threads_sleep()
        self._last_pool = pool
