"""Finds a gather of slices, an optional product and a scatter of slices that can be one call."""

from dataclasses import dataclass
from typing import Any

import torch
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import statically_known_true

from . import nodes
from .nodes import example
from .runtime import REDUCTIONS, Fusion, GatherSpelling

_DTYPES = {
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
    *(torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
}


class NearMiss(Exception):
    """A gather feeds a scatter, but the two cannot be fused. The message says why."""


@dataclass
class Gather:
    node: Node
    spelling: GatherSpelling
    source: Node
    index: Node


@dataclass
class Pattern:
    fusion: Fusion
    gather: Gather
    unmade: list[Node]  # the gather, then any product and reshapes on the way to the scatter
    weights: Node | None
    scatter: Node
    data: Node
    index: Node


@dataclass
class _Scatter:
    data: Any
    dim: Any
    index: Any
    slices: Any
    reduce: str = "sum"
    include_self: Any = True
    alpha: Any = 1


def read_gather(node: Node) -> Gather | None:
    """The node as a gather of whole slices on the CPU by a 1-D index, if it is one."""
    name = nodes.name_of(node)
    found = None
    if name in ("index_select", "gather"):
        found = nodes.arguments(node, "input", "dim", "index")
    elif name == "getitem":
        found = _read_indexing(*node.args)
    if name is None or found is None:
        return None
    source, dim, index = found
    if not nodes.is_plain_cpu_tensor(source) or not nodes.is_index(index) or not isinstance(dim, int):
        return None
    if example(source).dim() == 0:
        return None
    axis = dim % example(source).dim()
    if name == "gather":
        picks_slices = _picks_whole_slices(example(index), axis, example(source))
    else:
        picks_slices = example(index).dim() == 1
    return Gather(node, GatherSpelling(name, axis), source, index) if picks_slices else None


def _read_indexing(source: Any, key: Any) -> list[Any] | None:
    """x[i], x[:, i] or x[..., i, :] as the arguments of index_select."""
    parts = list(key) if isinstance(key, tuple) else [key]
    positions = [at for at, part in enumerate(parts) if part is not ... and part != slice(None)]
    if len(positions) != 1:
        return None
    (at,) = positions
    return [source, at - len(parts) if ... in parts[:at] else at, parts[at]]


def _picks_whole_slices(index: torch.Tensor, axis: int, tensor: torch.Tensor) -> bool:
    if index.dtype != torch.int64 or index.dim() != tensor.dim() or not nodes.is_expanded_over_slices(index, axis):
        return False
    return all(statically_known_true(index.shape[d] == tensor.shape[d]) for d in range(index.dim()) if d != axis)


def _read_scatter(node: Node, name: str) -> _Scatter | None:
    positional = ["input", "dim", "index", "source" if name.startswith("index") else "src"]
    if name == "scatter_add":
        found = nodes.arguments(node, *positional)
    elif name == "index_add":
        found = nodes.arguments(node, *positional, alpha=1)
        return None if found is None else _Scatter(*found[:4], alpha=found[4])  # type: ignore[misc]
    elif name in ("scatter_reduce", "index_reduce"):
        found = nodes.arguments(node, *positional, "reduce", include_self=True)
    else:
        return None
    return None if found is None else _Scatter(*found)


def find_pattern(node: Node) -> Pattern | None:
    """The pattern that ends in `node`, or None if that is no scatter of what a gather gives. It may raise NearMiss."""
    name = nodes.name_of(node) or ""
    scatter = _read_scatter(node, name.removesuffix("_"))
    if scatter is None or not isinstance(scatter.slices, Node):
        return None
    reasons = []
    for unmade, weights in _ways_to_read(scatter.slices):
        if nodes.name_of(unmade[0]) in ("index_select", "gather", "getitem"):
            try:
                return _match(node, name, scatter, unmade, weights)
            except NearMiss as reason:
                reasons.append(reason)
    if reasons:
        raise reasons[0]
    return None


def _through_reshapes(node: Node) -> list[Node]:
    """The node, after the nodes that it is a reshape of."""
    before = nodes.before_reshape(node)
    return [node] if before is None else [*_through_reshapes(before), node]


def _ways_to_read(slices: Node) -> list[tuple[list[Node], Any]]:
    """Each way is a chain of nodes from what may be a gather to `slices`, and the weights that multiply it, if any."""
    end = _through_reshapes(slices)
    name, factors = nodes.name_of(end[0]), nodes.arguments(end[0], "input", "other")
    if factors is None or name not in ("mul", "multiply", "mul_", "imul"):
        return [(end, None)]
    orders = [factors, factors[::-1]] if name in ("mul", "multiply") else [factors]
    return [([*_through_reshapes(rows), *end], weights) for rows, weights in orders if isinstance(rows, Node)]


def _match(node: Node, name: str, scatter: _Scatter, unmade: list[Node], weights: Any) -> Pattern:
    if weights is not None and not isinstance(example(weights) if isinstance(weights, Node) else None, torch.Tensor):
        raise NearMiss("the product is with a number")
    gathered, product = unmade[0], _through_reshapes(scatter.slices)[0]
    if not all(map(nodes.is_plain_cpu_tensor, [scatter.data, scatter.index, gathered, weights or gathered])):
        raise NearMiss("a tensor is not a plain one on the CPU")
    gather = read_gather(gathered)
    if gather is None:
        raise NearMiss(f"{gathered.name} does not pick whole slices by a 1-D index")
    axis = gather.spelling.axis
    is_reshaped = any(map(nodes.before_reshape, unmade))
    if is_reshaped and axis != 0:
        raise NearMiss("slices along another dim than the first are reshaped")

    _check_scatter(name, scatter, axis)
    if weights is not None:
        _check_product(example(unmade[unmade.index(product) - 1]), example(weights), example(product))
    _check_readers_and_writers(unmade, node, [gather.source, gather.index, weights or gather.source])

    onto_zeros = _is_onto_new_zeros(node, name, scatter.data)
    rows = (nodes.row_shape(product), nodes.row_shape(scatter.slices)) if is_reshaped else (None, None)
    if is_reshaped and None in map(nodes.row_shape, unmade):
        raise NearMiss("rows of a size that varies are reshaped")
    fusion = Fusion(gather.spelling.name, name, axis, scatter.reduce, scatter.include_self, onto_zeros, *rows)
    return Pattern(fusion, gather, unmade, weights, node, scatter.data, scatter.index)


def _check_readers_and_writers(unmade: list[Node], scatter: Node, inputs: list[Node]) -> None:
    """The fused call makes none of `unmade`, and reads their `inputs` only where the scatter stands."""
    for part, consumer in zip(unmade, [*unmade[1:], scatter], strict=True):
        for user in part.users:
            if nodes.times_read(part, user) > (user is consumer):
                raise NearMiss(f"{part.name} has another reader, {user.name}")
    between = unmade[0].next
    while between is not scatter:
        if between not in unmade and nodes.may_write(between, inputs):
            raise NearMiss(f"{between.name} may write between its parts")
        between = between.next


def _check_scatter(name: str, scatter: _Scatter, axis: int) -> None:
    data, index, slices = example(scatter.data), example(scatter.index), example(scatter.slices)
    if scatter.reduce not in REDUCTIONS or not isinstance(scatter.include_self, bool):
        raise NearMiss(f"the reduction is {scatter.reduce}")
    if scatter.alpha != 1:
        raise NearMiss("it has an alpha")
    if data.dtype not in _DTYPES:
        raise NearMiss(f"the dtype is {data.dtype}")
    if not isinstance(scatter.dim, int) or data.dim() != slices.dim() or scatter.dim % data.dim() != axis:
        raise NearMiss("the gather and the scatter are along different dims")
    if name.startswith("index"):
        whole_slices = index.dim() == 1 and nodes.is_index(scatter.index)
    else:
        whole_slices = (
            index.dtype == torch.int64 and index.dim() == data.dim() and nodes.is_expanded_over_slices(index, axis)
        )
    if not whole_slices:
        raise NearMiss("its index is not a 1-D one, expanded over whole slices")


def _check_product(slices: torch.Tensor, weights: torch.Tensor, product: torch.Tensor) -> None:
    if not slices.dtype == weights.dtype == product.dtype:
        raise NearMiss(f"the product of {slices.dtype} and {weights.dtype} promotes a dtype")
    if product.dim() != slices.dim() or [*map(nodes.is_one, slices.shape)] != [*map(nodes.is_one, product.shape)]:
        raise NearMiss("the product broadcasts the gathered slices")


def _is_onto_new_zeros(scatter: Node, name: str, data: Node) -> bool:
    """Whether `data` is made as zeros that only the scatter ever sees."""
    if data.target not in ("new_zeros", torch.zeros, torch.zeros_like) or "out" in data.kwargs:
        return False
    if nodes.times_read(data, scatter) != 1:
        return False
    return all(user is scatter or (name.endswith("_") and user > scatter) for user in data.users)
