"""The cost of a call on 8 elements, result included, beside PyTorch's same call."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

import aicpu

from .report import duration
from .timing import median_seconds

_ROUNDS = 5


def _inputs(wrap: Callable[[Any], Any]) -> list[Any]:
    values = np.arange(8, dtype=np.float32)
    return [wrap(array) for array in (values, np.array([3, 1, 7, 0, 2, 6, 5, 4]), values + 1, np.arange(8) % 3)]


def _ours(x: Any, index: Any, updates: Any, counts: Any) -> dict[str, Callable[[], object]]:
    return {
        "scatter": lambda: aicpu.scatter_elements(x, index, updates),
        "scatter, add": lambda: aicpu.scatter_elements(x, index, updates, 0, "add"),
        "repeat by 2": lambda: aicpu.repeat_interleave(x, 2),
        "repeat by counts": lambda: aicpu.repeat_interleave(x, counts),
        "invert (argsort)": lambda: aicpu.invert_permutation(index),
        "linspace, float64": lambda: aicpu.linspace(0.0, 1.0, 8),
        "linspace, float32": lambda: aicpu.linspace(0, 1, 8, np.float32),
    }


def _pytorch(x: Any, index: Any, updates: Any, counts: Any) -> list[Callable[[], object]]:
    return [
        lambda: torch.scatter(x, 0, index, updates),
        lambda: torch.scatter_add(x, 0, index, updates),
        lambda: torch.repeat_interleave(x, 2),
        lambda: torch.repeat_interleave(x, counts),
        lambda: torch.argsort(index),
        lambda: torch.linspace(0.0, 1.0, 8, dtype=torch.float64),
        lambda: torch.linspace(0, 1, 8),
    ]


def main() -> None:
    torch.set_num_threads(1)  # waking its workers would only slow it
    tensors = _inputs(torch.from_numpy)
    on_arrays, on_tensors = _ours(*_inputs(np.asarray)), _ours(*tensors)
    print(f"{'call':<20}{'PyTorch':>10}{'aicpu on arrays':>20}{'aicpu on tensors':>20}")
    for name, theirs in zip(on_arrays, _pytorch(*tensors), strict=True):
        rounds = [
            [median_seconds(call) for call in (theirs, on_arrays[name], on_tensors[name])] for _ in range(_ROUNDS)
        ]
        peer, *ours = map(min, zip(*rounds, strict=True))
        print(f"{name:<20}{duration(peer):>10}" + "".join(f"{duration(t):>13}{peer / t:>6.2f}x" for t in ours))


if __name__ == "__main__":
    main()
