"""A case with its arrays, which all contenders share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from .cases import Case, Invert, Linspace, Repeat, Reshape, Scatter, is_in_place
from .layout import Array, unexpanded

# A library offers each op in forms: a name, and a call that returns the result. What depends only on shapes and
# dtypes is prepared before the call. A form may raise, if the library lacks that dtype or reduction.
# Its module has `OP(case, out, *inputs)` for the dense cases, and `OP_views(case, *inputs)` for those on views.
Forms: TypeAlias = Iterator[tuple[str, Callable[[], Any]]]


@dataclass
class Problem:
    case: Case
    inputs: list[Array]
    out: Array  # in place, this is inputs[0]
    initial: Array | None = None  # in place, what it held at first

    @staticmethod
    def of(case: Case) -> "Problem":
        inputs = case.inputs(np.random.default_rng(0))
        if is_in_place(case):
            return Problem(case, inputs, inputs[0], inputs[0].copy())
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

    def reset(self) -> None:
        """Undoes all calls, so that no one passes on another's result."""
        if self.initial is None:
            self.out.view(np.uint8).fill(1)
        else:
            np.copyto(self.out, self.initial)

    @cached_property
    def updated_cells(self) -> tuple[Array, ...]:
        """An index of the cells that a scatter reaches, each once."""
        assert isinstance(self.case, Scatter)
        offsets, stride = scatter_offsets(self.case)
        reached = np.zeros(self.out.shape, bool)
        reached.ravel()[scatter_indices(self.case, self.inputs[1]) * stride + offsets] = True
        return reached.nonzero()

    @cached_property
    def touched(self) -> list[Array]:
        """Dense arrays of just the bytes that a call must read, and last, of those that it must write."""
        read, written = self.inputs, self.out
        if isinstance(self.case, Scatter) and self.case.in_place:
            written = self.out[self.updated_cells]
            read = read[1:] if self.case.reduction == "none" else [written, *read[1:]]
        return [*(np.ascontiguousarray(unexpanded(array)) for array in read), written]


def scatter_indices(case: Scatter, indices: Array, dtype: str = "int64") -> Array:
    """For the peers that take no negative or narrow index."""
    if case.pattern != "negative" and indices.dtype == dtype:
        return indices
    wrapped = unexpanded(indices).astype(dtype) % case.shape[case.axis]
    return case.index_layout.view(wrapped, indices.shape)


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
