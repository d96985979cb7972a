"""repeat_interleave, with its gradient.

It is two ops, because with one count for all slices torch.compile knows the shape of the result.
"""

from typing import Any, SupportsIndex

import torch
from torch import Tensor

from . import _arguments, _ops
from ._arguments import Input
from ._indexing import filled, over_slices
from ._scatter import scatter


def repeat_interleave(x: Input, repeats: Input, axis: SupportsIndex | None = None) -> Tensor:
    """Repeat each slice of `x` along `axis`, or each element if there is no axis.

    It is `aicpu.repeat_interleave`, with a gradient for `x`.

    >>> repeat_interleave(torch.tensor([[1, 2], [3, 4]]), [0, 3], axis=1)
    tensor([[2, 2, 2],
            [4, 4, 4]])
    """
    x = _arguments.as_tensor(x, "x")
    if axis is None:
        x, axis = x.reshape(-1), 0
    axis = _arguments.as_axis(axis, x.dim())
    if isinstance(repeats, (int, torch.SymInt)) and not isinstance(repeats, bool):
        return _repeat_evenly(x, repeats, axis)
    return _repeat(x, _arguments.as_wide_indices(repeats, "repeats"), axis)


def _with_length(x: Tensor, axis: int, length: Any) -> list[int]:
    shape = list(x.shape)
    shape[axis] = length
    return shape


def _kernel(x: Tensor, repeats: Tensor, axis: int) -> Tensor:
    return _ops.run("repeat_interleave", [x, repeats], axis=axis)[0]


def _fake(x: Tensor, repeats: Tensor, axis: int) -> Tensor:
    return x.new_empty(_with_length(x, axis, torch.library.get_ctx().new_dynamic_size()))


def _batched(info: Any, in_dims: tuple[Any, ...], x: Tensor, repeats: Tensor | int, axis: int) -> Any:
    op = torch.ops.aicpu.repeat_interleave if isinstance(repeats, Tensor) else torch.ops.aicpu.repeat_evenly
    if in_dims[1] is not None:
        return _ops.each_sample(op, info, in_dims, x, repeats, axis)
    return op(x.movedim(in_dims[0], 0), repeats, axis + (axis >= 0)), 0


def _setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, repeats, axis = inputs
    ctx.shape, ctx.axis = x.shape, axis % x.dim()
    if isinstance(repeats, Tensor):
        ctx.save_for_backward(repeats)
    else:
        ctx.repeats = repeats


def _backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
    (repeats,) = ctx.saved_tensors
    origins = _repeat(torch.arange(ctx.shape[ctx.axis], device=grad.device), repeats, 0)
    torch._check(origins.shape[0] == grad.shape[ctx.axis])
    indices = over_slices(origins, ctx.axis, ctx.shape)
    return scatter(filled(grad, 0, ctx.shape), indices, grad, ctx.axis, "add", True), None, None


def _backward_evenly(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
    copies = grad.reshape(*ctx.shape[: ctx.axis + 1], ctx.repeats, *ctx.shape[ctx.axis + 1 :])
    return copies.sum(ctx.axis + 1), None, None


_repeat = _ops.define(
    "repeat_interleave(Tensor x, Tensor repeats, int axis) -> Tensor",
    _kernel,
    fake=_fake,
    batched=_batched,
    setup_context=_setup_context,
    backward=_backward,
)
_repeat_evenly = _ops.define(
    "repeat_evenly(Tensor x, SymInt repeats, int axis) -> Tensor",
    lambda x, repeats, axis: _kernel(x, torch.tensor(repeats, device="cpu"), axis),
    fake=lambda x, repeats, axis: x.new_empty(_with_length(x, axis, x.shape[axis] * repeats)),
    batched=_batched,
    setup_context=_setup_context,
    backward=_backward_evenly,
)
