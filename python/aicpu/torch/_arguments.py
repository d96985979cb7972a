"""Turns the arguments of the public functions into tensors. torch.compile can trace all of it."""

import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
import torch
from torch import Tensor

Input: TypeAlias = Tensor | np.ndarray[Any, Any] | np.generic | complex | Sequence[Any]

_NUMBERS = (int, float, complex, torch.SymInt, torch.SymFloat)
_LISTS = (list, tuple, range)


def as_tensor(value: Input, name: str) -> Tensor:
    if isinstance(value, Tensor):
        if value.device.type != "cpu":
            raise ValueError(f"{name} is on the device {value.device}, but aicpu runs only on the CPU")
        if value.layout != torch.strided:
            raise ValueError(f"{name} has the layout {value.layout}, but must be dense")
        return value
    if isinstance(value, (*_NUMBERS, *_LISTS)):
        return torch.tensor(value, device="cpu")
    if isinstance(value, (np.ndarray, np.generic)):
        return torch.from_numpy(np.array(value))  # a copy, as a tensor cannot be reversed or read-only
    raise TypeError(f"{name} must be a tensor, a list or a number, not {type(value).__name__}")


def as_indices(value: Input, name: str) -> Tensor:
    """A tensor in which an empty list is of integers."""
    indices = as_tensor(value, name)
    return indices.long() if isinstance(value, _LISTS) and indices.numel() == 0 else indices


def as_wide_indices(value: Input, name: str) -> Tensor:
    """The same, for an op that takes only int32 and int64. Other integers become int64."""
    indices = as_indices(value, name)
    if indices.dtype == torch.uint64:
        signed = indices.long()
        return signed.masked_fill(signed < 0, torch.iinfo(torch.int64).max)  # which every op refuses
    narrow = (torch.int8, torch.uint8, torch.int16, torch.uint16, torch.uint32)
    return indices.long() if indices.dtype in narrow else indices


def as_integer(value: SupportsIndex, name: str) -> int:
    if isinstance(value, (int, torch.SymInt)) and not isinstance(value, bool):
        return value  # type: ignore[return-value]  # operator.index would fix a symbol's value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    return operator.index(value)


def as_axis(value: SupportsIndex, rank: int) -> int:
    """The axis, counted from the start."""
    axis = as_integer(value, "axis")
    if not -rank <= axis < rank:
        raise ValueError(f"axis = {axis} is out of range for a tensor of rank {rank}")
    return axis % rank


def check_reduction(reduction: str, include_self: bool) -> None:
    if not isinstance(reduction, str):
        raise TypeError(f"reduction must be a string, not {type(reduction).__name__}")
    if not isinstance(include_self, (bool, np.bool_)):
        raise TypeError(f"include_self must be a bool, not {type(include_self).__name__}")


def as_values(value: Input, dtype: torch.dtype, name: str) -> Tensor:
    """A tensor in which Python numbers have taken `dtype`. A number that it cannot hold is an error."""
    if not isinstance(value, (*_NUMBERS, *_LISTS)):
        return as_tensor(value, name)
    numbers = _checked(value, dtype, name)
    if not dtype.is_floating_point or dtype.itemsize >= 4:
        return torch.tensor(numbers, dtype=dtype, device="cpu")
    # PyTorch would round twice, by way of float32.
    exact = torch.tensor(numbers, dtype=torch.float64, device="cpu")
    limits = torch.finfo(dtype)
    step = exact.abs().clamp(limits.smallest_normal, limits.max).log2().floor().exp2() * limits.eps
    return ((exact / step).round() * step).to(dtype)


def _checked(value: Any, dtype: torch.dtype, name: str) -> Any:
    """The number or the nested lists, with ints in the place of floats if `dtype` is of integers."""
    if isinstance(value, _LISTS):
        return [_checked(item, dtype, name) for item in value]
    if isinstance(value, (Tensor, np.generic)):
        value = value.item()
    if not isinstance(value, _NUMBERS):
        raise TypeError(f"{name} must hold numbers, not {type(value).__name__}")
    if not _holds(dtype, value):
        raise ValueError(f"{name} holds {value}, which {dtype} cannot")
    return value if dtype.is_floating_point or dtype.is_complex else int(value)  # type: ignore[arg-type]


def _holds(dtype: torch.dtype, number: Any) -> bool:
    if isinstance(number, complex):
        return dtype.is_complex
    if dtype.is_floating_point or dtype.is_complex:
        limits = torch.finfo(dtype)
        half_last_step = limits.max / (2 - limits.eps) * limits.eps / 2
        return not limits.max + half_last_step <= abs(number) < math.inf
    low, high = (0, 1) if dtype == torch.bool else (torch.iinfo(dtype).min, torch.iinfo(dtype).max)
    return bool(low <= number <= high and number == int(number))
