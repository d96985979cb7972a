"""Calls on 8 elements: PyTorch's alone, after `enable()`, and with a `min_elements` that passes them all on."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

import aicpu.torch

from .contest import Contest, Way

_INDEX, _ZEROS = torch.arange(8), torch.zeros(8)
_ROW_INDEX, _ZERO_ROWS = torch.arange(2), torch.zeros(2, 4)

# Each call, and the shape of the zeros that it is made on
_CALLS: dict[str, tuple[Callable[[Tensor], Tensor], tuple[int, ...]]] = {
    "scatter_": (lambda x: x.scatter_(0, _INDEX, _ZEROS), (8,)),
    "scatter, a number": (lambda x: x.scatter(0, _INDEX, 1.0), (8,)),
    "scatter_add": (lambda x: x.scatter_add(0, _INDEX, _ZEROS), (8,)),
    "scatter_add_": (lambda x: x.scatter_add_(0, _INDEX, _ZEROS), (8,)),
    "scatter_reduce_": (lambda x: x.scatter_reduce_(0, _INDEX, _ZEROS, "amax"), (8,)),
    "index_add_": (lambda x: x.index_add_(0, _INDEX, _ZEROS), (8,)),
    "index_add_, rows": (lambda x: x.index_add_(0, _ROW_INDEX, _ZERO_ROWS), (2, 4)),
    "index_put_": (lambda x: x.index_put_((_INDEX,), _ZEROS), (8,)),
    "index_select, rows": (lambda x: x.index_select(0, _ROW_INDEX), (2, 4)),
    "x[i], rows": (lambda x: x[_ROW_INDEX], (2, 4)),
}


def _contest(call: Callable[[Tensor], Tensor], shape: tuple[int, ...]) -> Contest:
    x = torch.zeros(shape)

    def step() -> tuple[Tensor, ...]:
        return (call(x),)

    passed_on = Way(step, partial(aicpu.torch.enable, min_elements=9))
    return Contest(Way(step, aicpu.torch.enable), {"eager": Way(step)}, {"passed on": passed_on})


SMALL_CALLS = {name: partial(_contest, *call) for name, call in _CALLS.items()}
