"""A case with its arrays, which all contenders share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from .cases import Array, Case, Invert, Linspace, Repeat, Reshape, Scatter

# A library offers each op in forms: a name, and a call that returns the result. What depends only on shapes and
# dtypes is prepared before the call. A form may raise, if the library lacks that dtype or reduction.
Forms: TypeAlias = Iterator[tuple[str, Callable[[], Any]]]


@dataclass
class Problem:
    case: Case
    inputs: list[Array]
    out: Array

    @staticmethod
    def of(case: Case) -> "Problem":
        inputs = case.inputs(np.random.default_rng(0))
        match case:
            case Scatter() | Invert():
                shape = list(inputs[0].shape)
            case Repeat():
                shape = list(case.shape)
                shape[case.axis] = int(np.broadcast_to(inputs[1], shape[case.axis]).sum())
            case Reshape():
                shape = [case.rows, len(case.new_shape)]
            case Linspace():
                shape = [case.length]
        return Problem(case, inputs, np.empty(shape, case.dtype))


def scatter_indices(case: Scatter, indices: Array, dtype: str = "int64") -> Array:
    """For the peers that take no negative index."""
    wrapped = indices % case.shape[case.axis] if case.pattern == "negative" else indices
    return wrapped.astype(dtype, copy=False)


def scatter_offsets(case: Scatter) -> tuple[Array, int]:
    """For the peers that scatter in one dimension: a cell's flat position is offset + index * stride."""
    axis = case.axis % len(case.shape)
    strides = [math.prod(case.shape[i + 1 :]) for i in range(len(case.shape))]
    grids = np.indices([1 if i == axis else dim for i, dim in enumerate(case.index_shape)], sparse=True)
    return np.asarray(sum(grid * stride for grid, stride in zip(grids, strides, strict=True))), strides[axis]


def repeat_dims(case: Repeat) -> tuple[int, int, int]:
    """With one count, x as [slices, 1, inner] broadcasts to the result as [slices, count, inner]."""
    axis = case.axis % len(case.shape)
    return math.prod(case.shape[: axis + 1]), case.count, math.prod(case.shape[axis + 1 :])


def as_bits(array: Array) -> Array:
    """Lets a peer move elements of a dtype that it does not know."""
    return array.view(f"i{array.itemsize}") if array.itemsize <= 8 else array
