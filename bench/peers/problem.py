"""A case with its arrays, which all contenders share."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from .cases import Array, Case, arrays

# A library offers each op in forms: a name, and a call that returns the result. What depends only on shapes and
# dtypes is prepared before the call. A form may raise, if the library lacks that dtype or reduction.
# The library's module has `OP(case, out, *inputs)` for each op that it can run.
Forms: TypeAlias = Iterator[tuple[str, Callable[[], Any]]]


class Problem:
    def __init__(self, case: Case) -> None:
        self.case = case
        *self.inputs, self.out = arrays(case)  # in place, `out` has the memory of the first input
        self._initial = self.out.copy() if case.in_place else None

    def forms(self, library: ModuleType) -> Forms:
        if hasattr(library, self.case.op):
            yield from getattr(library, self.case.op)(self.case, self.out, *self.inputs)

    def reset(self) -> None:
        """Undoes all calls, so that a contender cannot pass the check with another's result."""
        if self._initial is None:
            self.out.view(np.uint8).fill(1)
        else:
            np.copyto(self.out, self._initial)

    @cached_property
    def updated_cells(self) -> tuple[Array, ...]:
        """An index of the cells that a scatter reaches, each once."""
        offsets, stride = scatter_offsets(self.case, self.inputs[1])
        reached = np.zeros(self.out.shape, bool)
        reached.ravel()[scatter_indices(self.case, self.inputs[1]) * stride + offsets] = True
        return reached.nonzero()

    @cached_property
    def touched(self) -> list[Array]:
        """Dense arrays of just the bytes that a call must read, and last, of those that it must write."""
        read, written = self.inputs, self.out
        if self.case.in_place:
            written = self.out[self.updated_cells]
            read = read[1:] if self.case.reduction == "none" else [written, *read[1:]]
        return [*(np.ascontiguousarray(unexpanded(array)) for array in read), written]


def unexpanded(array: Array) -> Array:
    """The view with each dim of stride 0 cut to one element."""
    return array[(*(slice(None if stride else 1) for stride in array.strides), ...)]


def scatter_indices(case: Case, indices: Array, dtype: str = "int64") -> Array:
    """The indices, made non-negative and of this dtype, for the peers that take no others."""
    if case.pattern != "negative" and indices.dtype == dtype:
        return indices
    return np.broadcast_to(unexpanded(indices).astype(dtype) % case.shape[case.axis], indices.shape)


def scatter_offsets(case: Case, indices: Array) -> tuple[Array, int]:
    """Offsets and a stride that give a cell's flat position as offset + index * stride."""
    axis = case.axis % len(case.shape)
    strides = [math.prod(case.shape[i + 1 :]) for i in range(len(case.shape))]
    grids = np.indices([1 if i == axis else dim for i, dim in enumerate(indices.shape)], sparse=True)
    return np.asarray(sum(grid * stride for grid, stride in zip(grids, strides, strict=True))), strides[axis]


def repeat_dims(case: Case) -> tuple[int, int, int]:
    """With one count, x as [slices, 1, inner] broadcasts to the result as [slices, count, inner]."""
    axis = case.axis % len(case.shape)
    return math.prod(case.shape[: axis + 1]), case.count, math.prod(case.shape[axis + 1 :])


def as_bits(array: Array) -> Array:
    """Lets a peer move elements of a dtype that it does not know."""
    return array.view(f"i{array.itemsize}") if array.itemsize <= 8 else array
