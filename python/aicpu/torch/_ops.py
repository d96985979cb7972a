"""Defines ops in the namespace torch.ops.aicpu, and runs the library for their kernels."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch import Tensor

from . import _native

_Result = TypeVar("_Result")

_LIBRARY = torch.library.Library("aicpu", "DEF")

_LIBRARY_NAMES = {
    "scatter_elements": "ScatterElements",
    "gather_scatter": "GatherScatter",
    "repeat_interleave": "RepeatInterleave",
    "sparse_reshape": "SparseReshape",
    "invert_permutation": "InvertPermutation",
    "linspace": "LinSpace",
}
calls = dict.fromkeys(_LIBRARY_NAMES, 0)


def run(function: str, inputs: list[Tensor], *, negative_indices: bool = True, **attrs: Any) -> list[Tensor]:
    """Run a built-in op. Each output has the dtype of the input at its own position, as in all of those ops."""
    op = _LIBRARY_NAMES[function]
    shapes = _native.infer_shapes(op, inputs, attrs)
    outputs = [like.new_empty(shape) for like, shape in zip(inputs, shapes, strict=False)]
    _native.run(op, inputs, outputs, attrs, negative_indices)
    calls[function] += 1
    return outputs


def define(
    schema: str,
    kernel: Callable[..., _Result],
    *,
    fake: Callable[..., Any],
    batched: Callable[..., Any] | None = None,
    setup_context: Callable[..., None] | None = None,
    backward: Callable[..., Any] | None = None,
) -> Callable[..., _Result]:
    """Define an op, and return a function that calls it. With no rule for vmap, it runs once for each sample."""
    name = _LIBRARY.define(schema, tags=[torch.Tag.pt2_compliant_tag])
    op: Callable[..., Any] = getattr(torch.ops.aicpu, name).default
    _LIBRARY.impl(name, kernel, "CPU")
    qualified = f"aicpu::{name}"
    torch.library.register_fake(qualified, fake, lib=_LIBRARY)
    torch.library.register_vmap(qualified, batched or (lambda *call: each_sample(op, *call)), lib=_LIBRARY)
    if backward is None:
        return op
    torch.library.register_autograd(qualified, backward, setup_context=setup_context, lib=_LIBRARY)

    # A gradient that is registered with an op fails under torch.func, and forward mode silently ignores the op. A
    # Function works under the first and refuses the second, but takes twice as long to call.
    methods = {"forward": lambda *args: op(*args), "setup_context": setup_context, "backward": backward}
    members = {key: staticmethod(method) for key, method in methods.items() if method is not None}
    function: Any = type(name, (torch.autograd.Function,), {**members, "generate_vmap_rule": True})

    def call(*args: Any) -> Any:
        return function.apply(*args) if is_transformed() else op(*args)

    return call


def is_transformed() -> bool:
    """Whether this runs eagerly under one of torch.func's transforms, or in forward mode."""
    if torch.compiler.is_compiling():
        return False
    return torch._C._are_functorch_transforms_active() or torch.autograd.forward_ad._current_level >= 0


def each_sample(op: Callable[..., Any], info: Any, in_dims: tuple[Any, ...], *args: Any) -> tuple[Any, Any]:
    """A rule for vmap that stacks the results of a call for each sample."""
    if info.batch_size == 0:
        raise ValueError(f"{op} cannot be mapped over an empty batch of these arguments")
    results = [
        op(*(arg.select(dim, sample) if isinstance(dim, int) else arg for arg, dim in zip(args, in_dims, strict=True)))
        for sample in range(info.batch_size)
    ]
    if isinstance(results[0], Tensor):
        return torch.stack(results), 0
    return tuple(torch.stack(parts) for parts in zip(*results, strict=True)), (0,) * len(results[0])


def batch_first(tensor: Tensor, dim: int | None, size: int) -> Tensor:
    """For a rule for vmap: the tensor with the batch as its first dim, which is expanded if it has no batch."""
    return tensor.expand(size, *tensor.shape) if dim is None else tensor.movedim(dim, 0)
