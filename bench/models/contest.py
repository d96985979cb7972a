"""Times several ways to do one piece of work, in turns and with no pause, as the ops of a model run."""

import contextlib
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

Step = Callable[[], tuple[Tensor, ...]]  # it changes no state, and returns its output and then any gradients

_TURN_SECONDS = 0.03  # a quicker step is repeated for this long
_WARM_UP_ROUNDS = 2  # the heap is still growing in these


@dataclass
class Way:
    step: Step
    setting: Callable[[], contextlib.AbstractContextManager[object]] = contextlib.nullcontext  # outside the clock


@dataclass
class Contest:
    """Our way is compared with the quickest of `rivals`. `others` are only shown beside them."""

    ours: Way
    rivals: dict[str, Way]
    others: dict[str, Way] = field(default_factory=dict)

    def run(self, rounds: int) -> dict[str, float]:
        """The median seconds of each way, once all have given the results of the first rival."""
        ways = {**self.rivals, "aicpu": self.ours, **self.others}
        expected = None
        for name, way in ways.items():
            with way.setting():
                results = way.step()
            expected = expected or results
            _check(name, results, expected)
        turns = [{name: _seconds(way) for name, way in ways.items()} for _ in range(_WARM_UP_ROUNDS + rounds)]
        return {name: statistics.median(turn[name] for turn in turns[_WARM_UP_ROUNDS:]) for name in ways}


def _check(name: str, results: tuple[Tensor, ...], expected: tuple[Tensor, ...]) -> None:
    for actual, wanted in zip(results, expected, strict=True):
        error = torch.linalg.vector_norm(actual - wanted)
        if not error <= 1e-3 * torch.linalg.vector_norm(wanted) + 1e-6:
            raise SystemExit(f"{name} gives another result: the difference has the norm {error:.3g}")


def _seconds(way: Way) -> float:
    with way.setting():
        calls, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < _TURN_SECONDS:
            way.step()
            calls += 1
    return elapsed / calls
