"""The cases and their arrays, which the C++ in bench/cases defines."""

import ctypes
import json
import math
import os
from dataclasses import dataclass
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

OPS = ("scatter", "repeat", "reshape", "invert", "linspace")
BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
HALVES = ("float16", "bfloat16")

LIBRARY = ctypes.CDLL(os.environ["AICPU_CASES_LIBRARY"])
LIBRARY.SelectCases.restype = LIBRARY.MakeArrays.restype = ctypes.c_char_p
LIBRARY.FloorSeconds.restype = ctypes.c_double


@dataclass(frozen=True)
class Case:
    """bench/cases/case.h explains the fields."""

    name: str
    op: str
    description: str
    dtype: str
    pattern: str
    reduction: Any
    shape: list[int]
    new_shape: list[int]
    axis: int
    count: int
    dense: bool
    on_views: bool
    in_place: bool

    def resolved_shape(self) -> tuple[int, ...]:
        return tuple(math.prod(self.shape) // -math.prod(self.new_shape) if d == -1 else d for d in self.new_shape)


def select(
    name: str = "", regex: str = "", sweep: int = 0, seed: int = 1, sizes: tuple[float, float] = (0, 0)
) -> list[Case]:
    numbers = ctypes.c_int64(sweep), ctypes.c_int64(seed), *map(ctypes.c_double, sizes)
    return [Case(**fields) for fields in _parse(LIBRARY.SelectCases(name.encode(), regex.encode(), *numbers))]


def arrays(case: Case) -> list[Array]:
    """The inputs, and then the output. Their memory is freed by the next call."""
    return [
        np.ndarray(shape, dtype, (ctypes.c_char * size).from_address(address), strides=strides)
        for address, size, dtype, shape, strides in _parse(LIBRARY.MakeArrays(case.name.encode()))
    ]


def _parse(answer: bytes) -> list[Any]:
    items: list[Any] | str = json.loads(answer, strict=False)
    if isinstance(items, str):
        raise ValueError(items)
    return items
