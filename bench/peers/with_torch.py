"""PyTorch's forms of each op. A case on views gets a fresh result, as in a PyTorch program, unless it is in place."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from .cases import BFLOAT16, HALVES, Array, Case
from .problem import Forms, scatter_indices, unexpanded

VERSION = torch.__version__
_REDUCTIONS = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax", "mean": "mean"}

warnings.filterwarnings("ignore", message=".*(is in beta|reduce argument of torch.scatter|is not writable).*")


def set_threads(count: int) -> None:
    torch.set_num_threads(count)
    torch.set_grad_enabled(False)


def as_tensor(array: Array) -> Any:
    stored = unexpanded(array)
    if array.dtype == BFLOAT16:
        return torch.from_numpy(stored.view(np.int16)).view(torch.bfloat16).expand(array.shape)
    return torch.from_numpy(stored).expand(array.shape)


def to_numpy(result: Any) -> Array:
    array: Array = result.view(torch.int16).numpy().view(BFLOAT16) if result.dtype == torch.bfloat16 else result.numpy()
    return array


def _out(case: Case, out: Array) -> Any:
    return None if case.on_views else as_tensor(out)


def scatter(case: Case, out_array: Array, *arrays: Array) -> Forms:
    indices = scatter_indices(case, arrays[1])
    data, index, updates = map(as_tensor, (arrays[0], indices, arrays[2]))
    axis, reduction, out = case.axis % data.ndim, case.reduction, _out(case, out_array)
    value = as_tensor(unexpanded(arrays[2])).item() if unexpanded(arrays[2]).size == 1 else None
    target = (lambda: data) if case.in_place else data.clone if out is None else partial(out.copy_, data)

    def forms(name: str, *arguments: Any, note: str = "", **keywords: Any) -> Forms:
        method = getattr(torch.Tensor, f"{name}_")
        if case.in_place:
            yield f"{name}_{note}", partial(method, data, axis, *arguments, **keywords)
            return
        yield name + note, partial(getattr(torch, name), data, axis, *arguments, **keywords, out=out)
        yield f"copy, {name}_{note}", lambda: method(target(), axis, *arguments, **keywords)

    if reduction != "none":
        yield from forms("scatter_reduce", index, updates, _REDUCTIONS[reduction])
    if reduction == "add":
        yield from forms("scatter_add", index, updates)
    legacy = {"none": {}, "add": {"reduce": "add"}, "mul": {"reduce": "multiply"}}.get(reduction)
    if legacy is not None:
        yield from forms("scatter", index, updates, note="(reduce)" if legacy else "", **legacy)
    if legacy is not None and value is not None:
        yield from forms("scatter", index, value, note="(value)", **legacy)

    # The other forms take a 1-D index, which moves whole slices.
    others = [dim for dim in range(data.ndim) if dim != axis]
    if any(unexpanded(indices).shape[dim] > 1 or index.shape[dim] != data.shape[dim] for dim in others):
        return
    vector = index[tuple(slice(None) if dim == axis else 0 for dim in range(data.ndim))]
    slices, where = updates.movedim(axis, 0), (*[slice(None)] * axis, vector)

    def assign() -> Any:
        result = target()
        result[where] = updates if value is None else value
        return result

    if reduction == "none":
        yield from forms("index_copy", vector, updates)
        yield "index assignment", assign
        if value is not None:
            yield "index_fill_", lambda: target().index_fill_(axis, vector, value)
    elif reduction == "add":
        yield from forms("index_add", vector, updates)
        yield "index_put_", lambda: target().movedim(axis, 0).index_put_((vector,), slices, True).movedim(0, axis)
        if data.ndim == 1:
            add, weights = data.add_ if case.in_place else data.add, updates if value is None else None
            scale = 1 if value is None else value
            yield "bincount", lambda: add(torch.bincount(vector, weights, len(data)).to(data.dtype), alpha=scale)
    elif reduction != "mul" or value is None or case.dtype not in HALVES:  # PyTorch 2.14 crashes on the rest
        yield from forms("index_reduce", vector, updates, _REDUCTIONS[reduction])


def repeat(case: Case, out_array: Array, *arrays: Array) -> Forms:
    x, counts = map(as_tensor, arrays)
    axis, out = case.axis % x.ndim, _out(case, out_array)
    if case.pattern != "same":
        length = out_array.shape[axis]
        make_sources: Callable[[], Any] = partial(torch.repeat_interleave, counts, output_size=length)
        yield "repeat_interleave", partial(torch.repeat_interleave, x, counts, axis, output_size=length)
        yield "index_select", lambda: torch.index_select(x, axis, make_sources(), out=out)
        return
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    expanded = x.unsqueeze(axis + 1).expand(*before, -1, case.count, *after)
    stacked = None if out is None else out.view(expanded.shape)
    sources = torch.arange(x.shape[axis]).repeat_interleave(case.count)
    yield "repeat_interleave", partial(torch.repeat_interleave, x, case.count, axis)
    yield "expand", expanded.contiguous if stacked is None else partial(stacked.copy_, expanded)
    yield "index_select", partial(torch.index_select, x, axis, sources, out=out)
    yield "gather", partial(torch.gather, x, axis, sources.expand(*before, *after, -1).movedim(-1, axis), out=out)
    if case.count <= 8:
        yield "stack", partial(torch.stack, [x] * case.count, axis + 1, out=stacked)
    if case.count <= 8 and not x.is_contiguous():
        yield "contiguous, stack", lambda: torch.stack([x.contiguous()] * case.count, axis + 1)


def reshape(case: Case, out: Array, indices: Array, *shapes: Array) -> Forms:
    rows, dims = as_tensor(indices).long(), case.resolved_shape()
    strides = torch.tensor([math.prod(case.shape[i + 1 :]) for i in range(len(case.shape))])
    yield "unravel_index", lambda: torch.stack(torch.unravel_index(rows @ strides, dims), 1)


def invert(case: Case, out_array: Array, array: Array) -> Forms:
    x, out = as_tensor(array), _out(case, out_array)
    index, positions = x.long(), torch.arange(len(x), dtype=x.dtype)
    target = partial(torch.empty_like, positions) if out is None else lambda: out
    yield "index_copy_", lambda: target().index_copy_(0, index, positions)
    yield "index_put_", lambda: target().index_put_((index,), positions)
    yield "scatter_", lambda: target().scatter_(0, index, positions)


def linspace(case: Case, out: Array, *inputs: Array) -> Forms:
    start, stop, num = (array.item() for array in inputs)
    dtype, target = as_tensor(out).dtype, _out(case, out)
    yield "linspace", partial(torch.linspace, start, stop, num, dtype=dtype, out=target)
    if case.dtype in ("float32", "float64"):  # torch.linspace does not use vectors
        first, positions = torch.tensor(start, dtype=dtype), torch.arange(num, dtype=dtype)
        yield "add", partial(torch.add, first, positions, alpha=(stop - start) / (num - 1), out=target)
