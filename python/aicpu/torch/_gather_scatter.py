"""gather_scatter, and the two ops over edges that its gradients need.

The gradients of each of the three are made of the three, so there are gradients of any order.
"""

from typing import Any, Literal, SupportsIndex

import torch
from torch import Tensor

from . import _arguments, _edges, _ops
from ._arguments import Input
from ._indexing import along, divide, filled, over_slices, take
from ._scatter import scatter


def gather_scatter(
    data: Input,
    indices: Input,
    source: Input,
    source_indices: Input,
    axis: SupportsIndex = 0,
    reduction: Literal["add", "mean", "min", "max"] = "add",
    *,
    weights: Input | None = None,
    include_self: bool = True,
) -> Tensor:
    """Return `data` with slice `source_indices[e]` of `source`, times `weights[e]`, reduced into slice `indices[e]`.

    It is `aicpu.gather_scatter`, with gradients for `data`, `source` and `weights`.

    >>> features = torch.tensor([[1.0, 2.0], [10.0, 20.0]])
    >>> gather_scatter(torch.zeros(2, 2), [1, 1, 0], features, [0, 1, 1], weights=[1, 0.5, -1])
    tensor([[-10., -20.],
            [  6.,  12.]])
    """
    data = _arguments.as_tensor(data, "data")
    _arguments.check_reduction(reduction, include_self)
    return fused(
        data,
        _arguments.as_indices(indices, "indices"),
        _arguments.as_values(source, data.dtype, "source"),
        _arguments.as_indices(source_indices, "source_indices"),
        None if weights is None else _arguments.as_values(weights, data.dtype, "weights"),
        _arguments.as_axis(axis, data.dim()),
        reduction,
        bool(include_self),
        True,  # negative_indices
    )


def _kernel(*args: Any) -> Tensor:
    *tensors, axis, reduction, include_self, negative_indices = args
    inputs = [tensor for tensor in tensors if tensor is not None]
    attrs = {"axis": axis, "reduction": reduction, "include_self": include_self}
    return _ops.run("gather_scatter", inputs, negative_indices=negative_indices, **attrs)[0]


def _batched(info: Any, in_dims: tuple[int | None, ...], *args: Any) -> Any:
    op = torch.ops.aicpu.gather_scatter
    data, indices, source, source_indices, weights, axis, *options = args
    # The op refuses one number as weights, but would take a batch of them for a weight for each edge.
    is_one_number = weights is not None and weights.dim() == (in_dims[4] is not None)
    if in_dims[1] is not None or in_dims[3] is not None or is_one_number:
        return _ops.each_sample(op, info, in_dims, *args)
    data = _ops.batch_first(data, in_dims[0], info.batch_size)
    source = _ops.batch_first(source, in_dims[2], info.batch_size)
    axis %= data.dim() - 1
    if weights is not None:
        weights = _ops.batch_first(weights, in_dims[4], 1)
        if weights.dim() == 2:
            weights = weights[(slice(None), *[None] * axis, slice(None), *[None] * (data.dim() - axis - 2))]
    return op(data, indices, source, source_indices, weights, axis + 1, *options), 0


def _setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    data, indices, source, source_indices, weights, axis, ctx.reduction, ctx.include_self, _ = inputs
    ctx.axis, ctx.source_shape = axis % data.dim(), source.shape
    ctx.weights_shape = None if weights is None else weights.shape
    if ctx.reduction in ("min", "max"):
        ctx.save_for_backward(indices, source_indices, source, weights, data, output)
    else:
        # As with a product, each factor is saved only for the other's gradient.
        for_source, for_weights = ctx.needs_input_grad[2], ctx.needs_input_grad[4]
        ctx.save_for_backward(indices, source_indices, source if for_weights else None, weights if for_source else None)


def _backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    if ctx.reduction in ("add", "mean"):
        for_data, for_source, for_weights = _sum_gradients(ctx, grad)
    elif ctx.weights_shape is None:
        for_data, for_source, for_weights = _extreme_gradients(ctx, grad)
    else:
        for_data, for_source, for_weights = _weighted_extreme_gradients(ctx, grad)
    if for_data is not None and not ctx.include_self:
        updated = over_slices(ctx.saved_tensors[0], ctx.axis, grad.shape)
        for_data = scatter(for_data, updated, filled(grad, 0, updated.shape), ctx.axis, "none", True)
    if for_weights is not None:
        for_weights = for_weights.reshape(ctx.weights_shape)
    return for_data, None, for_source, None, for_weights, None, None, None, None


_Gradients = tuple[Tensor | None, Tensor | None, Tensor | None]  # for data, source and weights


def _broadcast_dims(ctx: Any) -> list[int]:
    """The dims of a slice along which the weights do not vary."""
    dims = [dim for dim in range(len(ctx.source_shape)) if dim != ctx.axis]
    return dims if len(ctx.weights_shape) == 1 else [dim for dim in dims if ctx.weights_shape[dim] == 1]


def _sum_gradients(ctx: Any, grad: Tensor) -> _Gradients:
    indices, source_indices, source, weights = ctx.saved_tensors
    if ctx.reduction == "mean":
        one = torch.ones((), dtype=torch.int64, device=grad.device)
        counts = scatter(
            one.expand(grad.shape[ctx.axis]), indices, one.expand(indices.shape), 0, "add", ctx.include_self
        )
        grad = divide(grad, along(counts, ctx.axis, grad.dim()))
    for_source = for_weights = None
    if ctx.needs_input_grad[2]:
        for_source = _add_slices(ctx.source_shape, source_indices, grad, indices, weights, ctx.axis)
    if ctx.needs_input_grad[4]:
        for_weights = _dot_slices(grad, indices, source, source_indices, ctx.axis, _broadcast_dims(ctx))
    return grad if ctx.needs_input_grad[0] else None, for_source, for_weights


def _extreme_gradients(ctx: Any, grad: Tensor) -> _Gradients:
    """Equal values share a cell's gradient, as they do in scatter_elements."""
    indices, source_indices, source, _, data, result = ctx.saved_tensors
    source, result = source.detach(), result.detach()
    data_wins = data == result
    share = divide(grad, _add_where_equal(result, indices, source, source_indices, None, ctx.axis) + data_wins)
    for_source = None
    if ctx.needs_input_grad[2]:
        for_source = _add_where_equal(source, source_indices, result, indices, share, ctx.axis).to(grad.dtype)
    return data_wins * share if ctx.needs_input_grad[0] else None, for_source, None


def _weighted_extreme_gradients(ctx: Any, grad: Tensor) -> _Gradients:
    indices, source_indices, source, weights, data, result = ctx.saved_tensors
    axis = ctx.axis
    weights = along(weights, axis, source.dim()) if weights.dim() == 1 else weights
    slices = take(source, axis, source_indices)
    data_wins = (data == result).to(grad.dtype)
    edge_wins = (slices * weights == take(result, axis, indices)).to(grad.dtype)
    share = grad / scatter(data_wins, over_slices(indices, axis, grad.shape), edge_wins, axis, "add", True)
    for_edges = edge_wins * take(share, axis, indices)
    for_source = for_weights = None
    if ctx.needs_input_grad[2]:
        origins = over_slices(source_indices, axis, source.shape)
        for_source = scatter(filled(grad, 0, source.shape), origins, for_edges * weights, axis, "add", True)
    if ctx.needs_input_grad[4]:
        for_weights = (for_edges * slices).sum_to_size(weights.shape)
    return data_wins * share if ctx.needs_input_grad[0] else None, for_source, for_weights


def _add_slices(
    shape: torch.Size, indices: Tensor, source: Tensor, source_indices: Tensor, weights: Tensor | None, axis: int
) -> Tensor:
    return fused(filled(source, 0, shape), indices, source, source_indices, weights, axis, "add", True, True)


def _setup_dot(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:4])
    ctx.axis = inputs[4]


def _dot_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    a, a_index, b, b_index = ctx.saved_tensors
    for_a = _add_slices(a.shape, a_index, b, b_index, grad, ctx.axis) if ctx.needs_input_grad[0] else None
    for_b = _add_slices(b.shape, b_index, a, a_index, grad, ctx.axis) if ctx.needs_input_grad[2] else None
    return for_a, None, for_b, None, None, None


def _setup_where_equal(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:4])
    ctx.axis = inputs[5]


def _where_equal_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    a, a_index, b, b_index = ctx.saved_tensors
    for_values = _add_where_equal(b, b_index, a, a_index, grad, ctx.axis) if ctx.needs_input_grad[4] else None
    return None, None, None, None, for_values, None


fused = _ops.define(
    "gather_scatter(Tensor data, Tensor indices, Tensor source, Tensor source_indices, Tensor? weights, int axis,"
    " str reduction, bool include_self, bool negative_indices) -> Tensor",
    _kernel,
    fake=lambda data, *_: data.new_empty(data.shape),
    batched=_batched,
    setup_context=_setup_context,
    backward=_backward,
)
_dot_slices = _ops.define(
    "_dot_slices(Tensor a, Tensor a_index, Tensor b, Tensor b_index, int axis, int[] summed_dims) -> Tensor",
    _edges.dot_slices,
    fake=_edges.empty_dots,
    setup_context=_setup_dot,
    backward=_dot_backward,
)
_add_where_equal = _ops.define(
    "_add_where_equal(Tensor a, Tensor a_index, Tensor b, Tensor b_index, Tensor? values, int axis) -> Tensor",
    _edges.add_where_equal,
    fake=lambda a, *_: a.new_empty(a.shape, dtype=_edges.working_dtype(a)),
    setup_context=_setup_where_equal,
    backward=_where_equal_backward,
)
