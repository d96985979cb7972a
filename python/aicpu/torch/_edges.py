"""Kernels for the gradients of gather_scatter. They make no tensor of edges x width that is not their result.

In each, edge `e` joins slice `a_index[e]` of `a` to slice `b_index[e]` of `b`. The native loops take dense rows of
float32 or float64, so other tensors are copied first.
"""

import math

import torch
from torch import Tensor

from . import _native
from ._indexing import take


def working_dtype(tensor: Tensor) -> torch.dtype:
    return torch.float64 if tensor.dtype == torch.float64 else torch.float32


def _as_rows(tensor: Tensor, order: list[int], dtype: torch.dtype) -> Tensor:
    """A dense matrix of the tensor with its dims in this order, and a row for each slice along the first."""
    rows = tensor.permute(order).to(dtype, memory_format=torch.contiguous_format).contiguous()
    return rows.view(rows.shape[0], math.prod(rows.shape[1:]))


def _edge_arguments(
    a: Tensor, a_index: Tensor, b: Tensor, b_index: Tensor, order: list[int]
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    a_rows, b_rows = _as_rows(a, order, working_dtype(a)), _as_rows(b, order, working_dtype(a))
    if a_index.dim() != 1 or a_index.shape != b_index.shape or a_rows.shape[1] != b_rows.shape[1]:
        raise ValueError("the indices must be 1-D and of one length, and the slices of one size")
    return a_rows, a_index.long(), b_rows, b_index.long()


def _check(in_range: bool) -> None:
    if not in_range:
        raise ValueError("an index is out of range")


def empty_dots(a: Tensor, a_index: Tensor, b: Tensor, b_index: Tensor, axis: int, summed_dims: list[int]) -> Tensor:
    shape = [1 if dim in summed_dims else length for dim, length in enumerate(a.shape)]
    shape[axis] = a_index.shape[0]
    return a.new_empty(shape)


def dot_slices(a: Tensor, a_index: Tensor, b: Tensor, b_index: Tensor, axis: int, summed_dims: list[int]) -> Tensor:
    """For each edge, the product of its two slices, summed over `summed_dims`, which stay as dims of 1."""
    if not summed_dims:
        return take(a, axis, a_index).mul_(take(b, axis, b_index))
    result = empty_dots(a, a_index, b, b_index, axis, summed_dims)
    if result.numel() == 0 or a.numel() == 0:
        return result.zero_()
    kept_dims = [dim for dim in range(a.dim()) if dim != axis and dim not in summed_dims]
    edges_first = result.movedim(axis, 0)
    dots = a.new_empty(len(a_index), edges_first[0].numel(), dtype=working_dtype(a))
    _check(_native.dot_rows(*_edge_arguments(a, a_index, b, b_index, [axis, *kept_dims, *summed_dims]), dots))
    return dots.view(edges_first.shape).movedim(0, axis).to(a.dtype).contiguous()


def add_where_equal(a: Tensor, a_index: Tensor, b: Tensor, b_index: Tensor, values: Tensor | None, axis: int) -> Tensor:
    """For each element of `a`, the sum of `values` over the equal elements of `b` that an edge joins to it.

    `values` has the shape of `b`. With none, the result counts those elements.
    """
    order = [axis, *(dim for dim in range(a.dim()) if dim != axis)]
    arguments = _edge_arguments(a, a_index, b, b_index, order)
    if values is not None:
        values = _as_rows(values.expand(b.shape), order, working_dtype(a))
    sums = torch.zeros_like(arguments[0])
    _check(_native.add_where_equal(*arguments, sums, values))
    return sums.view(a.permute(order).shape).movedim(0, axis).contiguous()
