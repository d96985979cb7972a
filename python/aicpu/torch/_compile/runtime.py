"""The functions that a rewritten graph calls."""

import contextlib
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._aten import OurKernels
from .._gather_scatter import fused
from .._indexing import filled, over_slices
from .._ops import is_transformed
from .._scatter import scatter

REDUCTIONS = {"sum": "add", "mean": "mean", "amin": "min", "amax": "max"}  # from PyTorch's names to ours


class GatherSpelling(NamedTuple):
    name: str  # "index_select", "gather", or "getitem" for x[i]
    axis: int


class Fusion(NamedTuple):
    gather: str  # as in a GatherSpelling
    scatter: str  # the name of a method
    axis: int
    reduce: str
    include_self: bool
    onto_zeros: bool  # if so, `data` stands for zeros, but nothing has been written to it
    # If the gathered rows are reshaped on their way: the shape of one row in the product, and in the scatter.
    product_row: tuple[int, ...] | None = None
    scattered_row: tuple[int, ...] | None = None


def call_on_our_kernels(method: str, tensor: Tensor, /, *args: Any, **kwargs: Any) -> Any:
    if method == "index_put":  # only its form in place has a kernel
        method, tensor = "index_put_", tensor.clone()
    with OurKernels():  # type: ignore[no-untyped-call]
        return getattr(tensor, method)(*args, **kwargs)


def _vector(index: Tensor, axis: int) -> Tensor:
    """The 1-D form of an index that may be expanded over slices."""
    return index if index.dim() == 1 else index.as_strided([index.shape[axis]], [index.stride(axis)])


def _slices_shape(source: Tensor, index: Tensor, axis: int, row: tuple[int, ...] | None) -> tuple[int, ...]:
    edges = index.shape[axis if index.dim() > 1 else 0]
    return (*source.shape[:axis], edges, *source.shape[axis + 1 :]) if row is None else (edges, *row)


def _with_rows(tensor: Tensor, row: tuple[int, ...] | None) -> Tensor:
    return tensor if row is None else tensor.reshape(len(tensor), *row)


def shape_of_slices(source: Tensor, index: Tensor, axis: int, row: tuple[int, ...] | None) -> Tensor:
    """A stand-in for gathered slices, with their shape and dtype but no memory."""
    return filled(source, 0, _slices_shape(source, index, axis, row))


def _gather(spelling: GatherSpelling, source: Tensor, index: Tensor) -> Any:
    if spelling.name == "getitem":
        return call_on_our_kernels("__getitem__", source, (*[slice(None)] * spelling.axis, index))
    return call_on_our_kernels(spelling.name, source, spelling.axis, index)


class _Gather(torch.autograd.Function):
    """A gather whose gradient, which is a scatter, runs on our kernel too."""

    @staticmethod
    def forward(ctx: Any, spelling: GatherSpelling, source: Tensor, index: Tensor) -> Any:
        ctx.spelling, ctx.shape = spelling, source.shape
        ctx.save_for_backward(index)
        return _gather(spelling, source, index)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[None, Tensor, None]:
        (grad,), (index,), axis = grads, ctx.saved_tensors, ctx.spelling.axis
        indices = over_slices(_vector(index, axis), axis, ctx.shape)
        return None, scatter(filled(grad, 0, ctx.shape), indices, grad, axis, "add", True), None


def gather(spelling: GatherSpelling, source: Tensor, index: Tensor) -> Any:
    run = _Gather.apply if source.requires_grad and torch.is_grad_enabled() and not is_transformed() else _gather
    return run(spelling, source, index)


def gather_and_scatter(
    fusion: Fusion, data: Tensor, index: Tensor, source: Tensor, source_index: Tensor, weights: Tensor | None
) -> Any:
    if _suits_one_call(fusion, data, index, _slices_shape(source, source_index, fusion.axis, fusion.scattered_row)):
        # The op refuses bad indices, negative ones among them, and forward-mode gradients. The separate steps then do
        # what PyTorch does, which may be to raise its own exception.
        with contextlib.suppress(ValueError, NotImplementedError):
            return _in_one_call(fusion, data, index, source, source_index, weights)
    slices = gather(GatherSpelling(fusion.gather, fusion.axis), source, source_index)
    if weights is not None:
        slices = _with_rows(slices, fusion.product_row) * weights
    slices = _with_rows(slices, fusion.scattered_row)
    options = {"reduce": fusion.reduce, "include_self": fusion.include_self} if "reduce" in fusion.scatter else {}
    data = data.zero_() if fusion.onto_zeros else data
    return call_on_our_kernels(fusion.scatter, data, fusion.axis, index, slices, **options)


def _suits_one_call(fusion: Fusion, data: Tensor, index: Tensor, slices_shape: tuple[int, ...]) -> bool:
    axis = fusion.axis
    if index.dim() > 1 and index.shape != slices_shape:  # then the scatter leaves out a part of the slices
        return False
    if fusion.scattered_row not in (None, data.shape[1:]):
        return False
    # A scatter in place is fused by way of a copy of all of `data`, which does not pay for a few slices.
    copies = fusion.scatter.endswith("_") and not fusion.onto_zeros
    if copies and data.dtype == index.dtype:  # the two might share memory, which PyTorch refuses
        return False
    return not copies or 2 * slices_shape[axis] >= data.shape[axis]


def _in_one_call(
    fusion: Fusion, data: Tensor, index: Tensor, source: Tensor, source_index: Tensor, weights: Tensor | None
) -> Any:
    axis, in_place = fusion.axis, fusion.scatter.endswith("_")
    index, source_index = _vector(index, axis), _vector(source_index, axis)
    start = _with_rows(filled(data, 0, data.shape) if fusion.onto_zeros else data, fusion.product_row)
    source = _with_rows(source, fusion.product_row)
    if weights is not None:
        weights = weights[(None,) * (source.dim() - weights.dim())]
        if weights.shape[axis] == 1:
            weights = weights.expand(*weights.shape[:axis], len(index), *weights.shape[axis + 1 :])

    # Copy what the op saves for its gradients but PyTorch's own steps would not, as the program may yet write to it.
    learns_weights = weights is not None and weights.requires_grad
    if torch.is_grad_enabled() and (start.requires_grad or source.requires_grad or learns_weights):
        compares = fusion.reduce in ("amin", "amax")
        if not source.requires_grad:
            index, source_index = index.clone(), source_index.clone()
            weights = weights.clone() if weights is not None and compares else weights
        if compares or learns_weights:
            source = source.clone()
        if compares and in_place and not fusion.onto_zeros:
            start = start.clone()

    reduction = REDUCTIONS[fusion.reduce]
    result = fused(start, index, source, source_index, weights, axis, reduction, fusion.include_self, False)
    if fusion.scattered_row is not None:
        result = _with_rows(result, fusion.scattered_row).clone()  # autograd restricts what may be done to a view
    if not in_place or (fusion.onto_zeros and data.stride() == result.stride()):
        return result
    return data.copy_(result)
