"""PyTorch's forms of each op."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from .cases import BFLOAT16, HALVES, Invert, Linspace, Repeat, Reshape, Scatter
from .layout import Array, Shape, unexpanded
from .problem import Forms, repeat_dims, scatter_indices
from .tensors import as_tensor

VERSION = torch.__version__
_REDUCTIONS = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax", "mean": "mean"}

warnings.filterwarnings("ignore", message=".*(is in beta|reduce argument of torch.scatter).*")


def set_threads(count: int) -> None:
    torch.set_num_threads(count)
    torch.set_grad_enabled(False)


def to_numpy(result: Any) -> Array:
    array: Array = result.view(torch.int16).numpy().view(BFLOAT16) if result.dtype == torch.bfloat16 else result.numpy()
    return array


def scatter(case: Scatter, *arrays: Array) -> Forms:
    out, data, _, updates = map(as_tensor, arrays)
    index = as_tensor(scatter_indices(case, arrays[2]))
    arguments = data, case.axis, index, updates
    if case.reduction == "none":
        yield "scatter", partial(torch.scatter, *arguments, out=out)
        yield "copy_, scatter_", lambda: out.copy_(data).scatter_(case.axis, index, updates)
    else:
        yield "scatter_reduce", partial(torch.scatter_reduce, *arguments, _REDUCTIONS[case.reduction], out=out)
    if case.reduction == "add":
        yield "scatter_add", partial(torch.scatter_add, *arguments, out=out)
    if case.reduction == "mul":
        yield "scatter(multiply)", partial(torch.scatter, *arguments, reduce="multiply", out=out)
    if data.ndim > 1:
        return
    if case.reduction == "none":
        yield "index_copy", partial(torch.index_copy, *arguments, out=out)
    elif case.reduction == "add":
        yield "index_add", partial(torch.index_add, *arguments, out=out)
    else:
        yield "index_reduce", partial(torch.index_reduce, *arguments, _REDUCTIONS[case.reduction], out=out)
    if case.reduction in ("none", "add"):
        yield "index_put_", lambda: out.copy_(data).index_put_((index,), updates, case.reduction == "add")


def scatter_views(case: Scatter, *arrays: Array) -> Forms:
    indices = scatter_indices(case, arrays[1])
    data, index, updates = map(as_tensor, (arrays[0], indices, arrays[2]))
    axis, reduction = case.axis % data.ndim, case.reduction
    value = as_tensor(unexpanded(arrays[2])).item() if unexpanded(arrays[2]).size == 1 else None

    def method(name: str, *arguments: Any, note: str = "", **keywords: Any) -> tuple[str, Callable[[], Any]]:
        name += "_" if case.in_place else ""
        return name + note, partial(getattr(data, name), axis, *arguments, **keywords)

    if reduction == "none":
        yield method("scatter", index, updates)
    else:
        yield method("scatter_reduce", index, updates, _REDUCTIONS[reduction])
    if reduction == "add":
        yield method("scatter_add", index, updates)
    legacy = {"none": {}, "add": {"reduce": "add"}, "mul": {"reduce": "multiply"}}.get(reduction)
    if legacy:
        yield method("scatter", index, updates, note="(reduce)", **legacy)
    if legacy is not None and value is not None:
        yield method("scatter", index, value, note="(value)", **legacy)

    # The other forms take a 1-D index, which moves whole slices.
    others = [dim for dim in range(data.ndim) if dim != axis]
    if any(unexpanded(indices).shape[dim] > 1 or index.shape[dim] != data.shape[dim] for dim in others):
        return
    lane = index[tuple(slice(None) if dim == axis else 0 for dim in range(data.ndim))]
    target = (lambda: data) if case.in_place else data.clone
    slices, where = updates.movedim(axis, 0), (*[slice(None)] * axis, lane)

    def assign() -> Any:
        result = target()
        result[where] = updates if value is None else value
        return result

    if reduction == "none":
        yield method("index_copy", lane, updates)
        yield "index assignment", assign
        if value is not None:
            yield method("index_fill", lane, value)
    elif reduction == "add":
        yield method("index_add", lane, updates)
        yield "index_put_", lambda: target().movedim(axis, 0).index_put_((lane,), slices, True).movedim(0, axis)
        if data.ndim == 1:
            add, weights = data.add_ if case.in_place else data.add, updates if value is None else None
            scale = 1 if value is None else value
            yield "bincount", lambda: add(torch.bincount(lane, weights, len(data)).to(data.dtype), alpha=scale)
    elif reduction != "mul" or value is None or case.dtype not in HALVES:  # on which PyTorch 2.14 crashes
        yield method("index_reduce", lane, updates, _REDUCTIONS[reduction])


def repeat(case: Repeat, *arrays: Array) -> Forms:
    out, x, counts = map(as_tensor, arrays)
    length = out.shape[case.axis]
    if case.pattern != "same":
        yield "repeat_interleave", partial(torch.repeat_interleave, x, counts, case.axis, output_size=length)
        yield (
            "index_select",
            lambda: torch.index_select(x, case.axis, torch.repeat_interleave(counts, output_size=length), out=out),
        )
        return
    outer, count, inner = repeat_dims(case)
    source, target = x.view(outer, 1, inner), out.view(outer, count, inner)
    yield "repeat_interleave", partial(torch.repeat_interleave, x, count, case.axis)
    yield "expand, copy_", partial(target.copy_, source)
    if count <= 8:
        yield "cat", partial(torch.cat, [source] * count, 1, out=target)


def repeat_views(case: Repeat, *arrays: Array) -> Forms:
    x, counts = map(as_tensor, arrays)
    axis = case.axis % x.ndim
    if case.pattern != "same":
        length = int(counts.sum())
        yield "repeat_interleave", partial(torch.repeat_interleave, x, counts, axis, output_size=length)
        yield "index_select", lambda: x.index_select(axis, torch.repeat_interleave(counts, output_size=length))
        return
    source, sources = x.unsqueeze(axis + 1), torch.arange(x.shape[axis]).repeat_interleave(case.count)
    expanded = source.expand(*x.shape[: axis + 1], case.count, *x.shape[axis + 1 :])
    yield "repeat_interleave", partial(torch.repeat_interleave, x, case.count, axis)
    yield "expand, contiguous", expanded.contiguous
    yield "index_select", partial(torch.index_select, x, axis, sources)
    yield "gather", partial(torch.gather, x, axis, _along(sources, axis, x.shape))
    if case.count <= 8:
        yield "stack", partial(torch.stack, [x] * case.count, axis + 1)
        yield "contiguous, stack", lambda: torch.stack([x.contiguous()] * case.count, axis + 1)


def _along(lane: Any, axis: int, shape: Shape) -> Any:
    """A 1-D index along `axis`, expanded to the other dims of `shape`."""
    return lane.expand(*shape[:axis], *shape[axis + 1 :], -1).movedim(-1, axis)


def reshape(case: Reshape, out: Array, indices: Array, *shapes: Array) -> Forms:
    rows, dims = as_tensor(indices).long(), case.resolved_shape()
    strides = torch.tensor([math.prod(case.shape[i + 1 :]) for i in range(len(case.shape))])
    yield "unravel_index", lambda: torch.stack(torch.unravel_index(rows @ strides, dims), 1)


def invert(case: Invert, *arrays: Array) -> Forms:
    out, x = map(as_tensor, arrays)
    index, positions = x.long(), torch.arange(case.length, dtype=x.dtype)
    yield "index_copy_", partial(out.index_copy_, 0, index, positions)
    yield "index_put_", partial(out.index_put_, (index,), positions)
    yield "scatter_", partial(out.scatter_, 0, index, positions)


def invert_views(case: Invert, array: Array) -> Forms:
    x = as_tensor(array)
    index, positions = x.long(), torch.arange(case.length, dtype=x.dtype)
    yield "index_copy_", lambda: torch.empty_like(positions).index_copy_(0, index, positions)
    yield "index_put_", lambda: torch.empty_like(positions).index_put_((index,), positions)
    yield "scatter_", lambda: torch.empty_like(positions).scatter_(0, index, positions)


def linspace(case: Linspace, out: Array, *inputs: Array) -> Forms:
    yield "linspace", partial(torch.linspace, case.start, case.stop, case.length, out=as_tensor(out))
