"""The torch.compile backend "aicpu". It rewrites Dynamo's graph, and runs the result eagerly.

That graph comes before autograd, so slices that are never made are not saved for the backward pass either.
"""

import logging
from collections.abc import Callable
from typing import Any

import torch
from torch.fx import GraphModule, Node

from . import nodes, runtime
from .patterns import NearMiss, Pattern, find_pattern, read_gather

_log = logging.getLogger("aicpu.torch")

_EMPTY_FORMS: dict[Any, Any] = {"new_zeros": "new_empty", torch.zeros: torch.empty, torch.zeros_like: torch.empty_like}
_SCATTERS = {"scatter", "scatter_add", "scatter_reduce", "index_add", "index_reduce", "index_put"}


def backend(module: GraphModule, example_inputs: list[Any]) -> Callable[..., Any]:
    """Fuse gathers with the scatters that they feed, and put the other gathers and scatters on our kernels."""
    if changer := next(filter(nodes.changes_layout, module.graph.nodes), None):
        _log.info("Left a graph alone: %s changes the layout of a tensor in place", nodes.describe(changer))
        return module.forward

    patterns = []
    for node in module.graph.nodes:
        try:
            pattern = find_pattern(node)
        except NearMiss as reason:
            _log.info("Did not fuse %s: %s", nodes.describe(node), reason)
            continue
        if pattern is not None:
            _log.info("Fused %s with %s", nodes.describe(node), ", ".join(part.name for part in pattern.unmade))
            patterns.append(pattern)

    for pattern in patterns:
        _fuse(pattern)
    for pattern in patterns:
        if pattern.fusion.onto_zeros:
            _skip_zeros(pattern)
    for node in module.graph.nodes:
        _move_to_our_kernels(node)
    module.recompile()
    return module.forward


def _retarget(node: Node, function: Callable[..., Any], *args: Any) -> None:
    node.op, node.target, node.args, node.kwargs = "call_function", function, args, {}


def _fuse(pattern: Pattern) -> None:
    gather = pattern.gather
    inputs = (pattern.data, pattern.index, gather.source, gather.index, pattern.weights)
    _retarget(pattern.scatter, runtime.gather_and_scatter, pattern.fusion, *inputs)
    for node in reversed(pattern.unmade):
        if node.users:  # they read only its shape and dtype
            row = None if pattern.fusion.scattered_row is None else nodes.row_shape(node)
            _retarget(node, runtime.shape_of_slices, gather.source, gather.index, gather.spelling.axis, row)
        else:
            node.graph.erase_node(node)


def _skip_zeros(pattern: Pattern) -> None:
    """Leave the zeros that a fused scatter starts from unwritten. Those who read them afterwards get its result."""
    pattern.data.target = _EMPTY_FORMS[pattern.data.target]
    pattern.data.replace_all_uses_with(pattern.scatter, lambda user: user is not pattern.scatter)


def _move_to_our_kernels(node: Node) -> None:
    if gather := read_gather(node):
        _retarget(node, runtime.gather, gather.spelling, gather.source, gather.index)
        return
    name = nodes.name_of(node)
    if name is None or not node.args or not nodes.is_plain_cpu_tensor(node.args[0]) or "out" in node.kwargs:
        return
    if name == "setitem" and nodes.holds_integer_tensor(node.args[1]):
        name = "__setitem__"
    elif name.removesuffix("_") not in _SCATTERS:
        return
    node.op, node.target, node.args = "call_function", runtime.call_on_our_kernels, (name, *node.args)
