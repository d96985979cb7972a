"""PyTorch's forms of each op."""

import math
import warnings
from functools import partial
from typing import Any

import numpy as np
import torch

from .cases import BFLOAT16, Array, Invert, Linspace, Repeat, Reshape, Scatter
from .problem import Forms, repeat_dims, scatter_indices

VERSION = torch.__version__
_REDUCTIONS = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax"}

warnings.filterwarnings("ignore", message=".*(is in beta|reduce argument of torch.scatter).*")


def set_threads(count: int) -> None:
    torch.set_num_threads(count)
    torch.set_grad_enabled(False)


def to_numpy(result: Any) -> Array:
    array: Array = result.view(torch.int16).numpy().view(BFLOAT16) if result.dtype == torch.bfloat16 else result.numpy()
    return array


def _tensor(array: Array) -> Any:
    if array.dtype == BFLOAT16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def scatter(case: Scatter, *arrays: Array) -> Forms:
    out, data, _, updates = map(_tensor, arrays)
    index = _tensor(scatter_indices(case, arrays[2]))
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


def repeat(case: Repeat, *arrays: Array) -> Forms:
    out, x, counts = map(_tensor, arrays)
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


def reshape(case: Reshape, out: Array, indices: Array, *shapes: Array) -> Forms:
    rows, dims = _tensor(indices).long(), case.resolved_shape()
    strides = torch.tensor([math.prod(case.shape[i + 1 :]) for i in range(len(case.shape))])
    yield "unravel_index", lambda: torch.stack(torch.unravel_index(rows @ strides, dims), 1)


def invert(case: Invert, *arrays: Array) -> Forms:
    out, x = map(_tensor, arrays)
    index, positions = x.long(), torch.arange(case.length, dtype=x.dtype)
    yield "index_copy_", partial(out.index_copy_, 0, index, positions)
    yield "index_put_", partial(out.index_put_, (index,), positions)
    yield "scatter_", partial(out.scatter_, 0, index, positions)


def linspace(case: Linspace, out: Array, *inputs: Array) -> Forms:
    yield "linspace", partial(torch.linspace, case.start, case.stop, case.length, out=_tensor(out))
