"""scatter_elements, with its gradients."""

from typing import Any, Literal, SupportsIndex

import torch
from torch import Tensor

from . import _arguments, _ops
from ._arguments import Input
from ._indexing import divide, filled, from_start, over_slices

Reduction = Literal["none", "add", "mul", "min", "max", "mean"]


def scatter_elements(
    data: Input,
    indices: Input,
    updates: Input,
    axis: SupportsIndex = 0,
    reduction: Reduction = "none",
    *,
    include_self: bool = True,
) -> Tensor:
    """Return `data` with each of `updates` sent along `axis` to the place that `indices` gives.

    It is `aicpu.scatter_elements`, with gradients for `data` and `updates`.

    >>> updates = torch.tensor([1.0, 2.0, 6.0], requires_grad=True)
    >>> means = scatter_elements(torch.zeros(2), [0, -1, -1], updates, reduction="mean", include_self=False)
    >>> means.tolist()
    [1.0, 4.0]
    >>> torch.autograd.grad(means.sum(), updates)
    (tensor([1.0000, 0.5000, 0.5000]),)
    """
    data = _arguments.as_tensor(data, "data")
    indices = _arguments.as_indices(indices, "indices")
    updates = _arguments.as_values(updates, data.dtype, "updates")
    _arguments.check_reduction(reduction, include_self)
    cells = torch.atleast_1d(data)
    axis = _arguments.as_axis(axis, cells.dim())
    if indices.dim() <= 1:
        shape = updates.shape if updates.dim() == cells.dim() else cells.shape
        indices = over_slices(torch.atleast_1d(indices), axis, shape)
    if updates.dim() == 0:
        updates = updates.expand(indices.shape)
    result = scatter(cells, indices, updates, axis, reduction, bool(include_self))
    return result if data.dim() > 0 else result[0]


def _kernel(data: Tensor, indices: Tensor, updates: Tensor, axis: int, reduction: str, include_self: bool) -> Tensor:
    inputs = [data, indices, updates]
    return _ops.run("scatter_elements", inputs, axis=axis, reduction=reduction, include_self=include_self)[0]


def _batched(info: Any, in_dims: tuple[int | None, ...], *args: Any) -> tuple[Tensor, int]:
    *tensors, axis, reduction, include_self = args
    tensors = [_ops.batch_first(tensor, dim, info.batch_size) for tensor, dim in zip(tensors, in_dims, strict=False)]
    return torch.ops.aicpu.scatter_elements(*tensors, axis + (axis >= 0), reduction, include_self), 0


def _setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    data, indices, updates, axis, ctx.reduction, ctx.include_self = inputs
    ctx.axis, ctx.updates_shape = axis % data.dim(), updates.shape
    values = {"mul": (data, updates), "min": (data, updates, output), "max": (data, updates, output)}
    ctx.save_for_backward(indices, *values.get(ctx.reduction, ()))


def _backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    indices, *values = ctx.saved_tensors
    if indices.numel() == 0:
        return grad, None, grad.new_zeros(ctx.updates_shape), None, None, None
    if values and values[1].shape != indices.shape:
        values[1] = values[1][tuple(slice(length) for length in indices.shape)]

    call = _Call(from_start(indices, grad.shape[ctx.axis]), ctx.axis, ctx.include_self and ctx.reduction != "none")
    for_data, for_updates = _GRADIENTS[ctx.reduction](call, grad, *values)
    if not call.include_self and ctx.needs_input_grad[0]:
        for_data = call.overwrite(for_data, 0)
    if for_updates.shape != ctx.updates_shape:
        excess = [whole - used for whole, used in zip(ctx.updates_shape, indices.shape, strict=True)]
        for_updates = torch.nn.functional.pad(for_updates, [pad for after in reversed(excess) for pad in (0, after)])
    return for_data, None, for_updates, None, None, None


class _Call:
    """Moves values between the cells and the updates of one scatter."""

    def __init__(self, indices: Tensor, axis: int, include_self: bool) -> None:
        self.indices, self.axis, self.include_self = indices, axis, include_self

    def gather(self, cells: Tensor) -> Tensor:
        return cells.gather(self.axis, self.indices)

    def reduce(self, cells: Tensor, updates: Tensor, reduction: str, include_self: bool = True) -> Tensor:
        return scatter(cells, self.indices, updates, self.axis, reduction, include_self)

    def overwrite(self, cells: Tensor, value: float) -> Tensor:
        return self.reduce(cells, filled(cells, value, self.indices.shape), "none")


def _overwrite_gradients(call: _Call, grad: Tensor) -> tuple[Tensor, Tensor]:
    """Only the last update to a cell reaches the result."""
    positions = torch.arange(call.indices.shape[call.axis], device=grad.device)
    positions = over_slices(positions, call.axis, call.indices.shape)
    last = call.reduce(filled(positions, 0, grad.shape), positions, "none")
    return grad, torch.where(call.gather(last) == positions, call.gather(grad), 0)


def _sum_gradients(call: _Call, grad: Tensor) -> tuple[Tensor, Tensor]:
    return grad, call.gather(grad)


def _mean_gradients(call: _Call, grad: Tensor) -> tuple[Tensor, Tensor]:
    ones = [filled(call.indices, 1, shape) for shape in (grad.shape, call.indices.shape)]
    return _sum_gradients(call, divide(grad, call.reduce(ones[0], ones[1], "add", call.include_self)))


def _extreme_gradients(
    call: _Call, grad: Tensor, data: Tensor, updates: Tensor, result: Tensor
) -> tuple[Tensor, Tensor]:
    """Equal values share a cell's gradient. As in PyTorch, the cell's old value is counted even if not included."""
    data_wins, update_wins = data == result, updates == call.gather(result)
    share = divide(grad, call.reduce(data_wins.int(), update_wins.int(), "add"))
    return data_wins * share, update_wins * call.gather(share)


def _product_gradients(call: _Call, grad: Tensor, data: Tensor, updates: Tensor) -> tuple[Tensor, Tensor]:
    """A factor's gradient is the product of the others. Zeros are kept apart, as they cannot be divided out."""
    if not call.include_self:
        data = call.overwrite(data, 1)
    product = call.reduce(_zeros_as_ones(data), _zeros_as_ones(updates), "mul")
    zero_count = call.reduce((data == 0).int(), (updates == 0).int(), "add")
    # This sum is 0, but it carries the second derivatives with respect to the factors that are 0.
    zero_sum = call.reduce(_only_zeros(data), _only_zeros(updates), "add")
    for_data = grad * _others(data, product, zero_count, zero_sum).conj()
    others = _others(updates, call.gather(product), call.gather(zero_count), call.gather(zero_sum))
    return for_data, call.gather(grad) * others.conj()


def _zeros_as_ones(factors: Tensor) -> Tensor:
    return torch.where(factors == 0, 1, factors)


def _only_zeros(factors: Tensor) -> Tensor:
    return torch.where(factors == 0, factors, 0)


def _others(factors: Tensor, product: Tensor, zero_count: Tensor, zero_sum: Tensor) -> Tensor:
    other_zeros = zero_count - (factors == 0).int()
    zeros_product = torch.where(other_zeros == 1, zero_sum - _only_zeros(factors), other_zeros == 0)
    return product / _zeros_as_ones(factors) * zeros_product


_GRADIENTS: dict[str, Any] = {
    "none": _overwrite_gradients,
    "add": _sum_gradients,
    "mean": _mean_gradients,
    "mul": _product_gradients,
    "min": _extreme_gradients,
    "max": _extreme_gradients,
}

_PARAMETERS = "Tensor data, Tensor indices, Tensor updates, int axis, str reduction, bool include_self"
scatter = _ops.define(
    f"scatter_elements({_PARAMETERS}) -> Tensor",
    _kernel,
    fake=lambda data, *_: data.new_empty(data.shape),
    batched=_batched,
    setup_context=_setup_context,
    backward=_backward,
)
