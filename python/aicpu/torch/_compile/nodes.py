"""What a node of Dynamo's graph calls, reads and writes."""

import inspect
import math
import operator
import re
from typing import Any, TypeGuard

import torch
from torch import Tensor
from torch._subclasses import FakeTensor
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import is_concrete_int, statically_known_true
from torch.multiprocessing.reductions import StorageWeakRef

# Methods that read only the shape, dtype and device of one argument, and its position.
_METADATA_ARGUMENT = {
    **dict.fromkeys(["size", "dim", "numel", "new_empty", "new_zeros", "new_ones", "new_full", "new_tensor"], 0),
    **dict.fromkeys(["expand_as", "view_as", "reshape_as", "type_as"], 1),
}
_RESHAPES = {"view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "contiguous"}
# The functions of these modules write only if their name or an argument says so, but for those that match below.
_PLAIN_MODULES = {
    *("builtins", "math", "_operator", "torch", "torch.functional", "torch.nn.functional"),
    *("torch._C._nn", "torch._C._linalg", "torch._C._special"),
}
_HIDDEN_WRITERS = re.compile("batch_norm|instance_norm|rrelu|fake_quant|backward|setattr")
_WRITING_OPERATORS = re.compile("setitem|i(add|sub|mul|matmul|truediv|floordiv|mod|pow|and|or|xor|lshift|rshift)")

_LAYOUT_CHANGERS = re.compile(r"(squeeze|unsqueeze|t|transpose|swapaxes|swapdims|resize|resize_as|as_strided|set)_\b")


def changes_layout(node: Node) -> bool:
    """Whether the node changes a tensor's dims, strides or storage in place, which changes its example too."""
    name = getattr(node.target, "__name__", str(node.target))
    return node.op in ("call_method", "call_function") and _LAYOUT_CHANGERS.match(name) is not None


def example(node: Node) -> Any:
    """The node's value while Dynamo traced it. For a tensor, that is a fake one whose dims may be symbols."""
    return node.meta.get("example_value")


def describe(node: Node) -> str:
    """The node's name, and the line of the user's code that made it."""
    places = re.findall(r'File "(.*)", line (\d+)', node.stack_trace or "")
    return f"{node.name} ({':'.join(places[-1])})" if places else node.name


def name_of(node: Node) -> str | None:
    """The name of the method of a tensor, the function of torch or the operator that the node calls."""
    if node.op == "call_method":
        return str(node.target)
    # PyG puts a wrapper in the place of torch.index_select. A graph may call that, or the original in the first owner.
    name = "index_select" if node.target is torch.index_select else getattr(node.target, "__name__", "")
    owners = (torch._C._VariableFunctions, torch, Tensor, operator)
    is_known = any(node.target is getattr(owner, name, None) for owner in owners)
    return name if node.op == "call_function" and is_known else None


def arguments(node: Node, *names: str, **defaults: Any) -> list[Any] | None:
    """The arguments with these names, then those with these defaults. None if the call has others."""
    given = {**defaults, **dict(zip(names, node.args, strict=False)), **node.kwargs}
    if given.pop("out", None) is not None or len(node.args) > len(names) or given.keys() != {*names, *defaults}:
        return None
    return [given[name] for name in (*names, *defaults)]


def is_plain_cpu_tensor(value: object) -> TypeGuard[Node]:
    """Whether it is a node whose value is dense, on the CPU, and not wrapped by a subclass or by torch.func."""
    tensor = example(value) if isinstance(value, Node) else None
    return type(tensor) is FakeTensor and tensor.device.type == "cpu" and tensor.layout == torch.strided


def is_index(value: object) -> TypeGuard[Node]:
    return is_plain_cpu_tensor(value) and example(value).dtype in (torch.int64, torch.int32)


def holds_integer_tensor(key: object) -> bool:
    return any(map(is_index, key if isinstance(key, tuple) else [key]))


def is_one(length: Any) -> bool:
    return statically_known_true(length == 1)


def is_expanded_over_slices(index: Tensor, axis: int) -> bool:
    """Whether the index varies along the axis alone."""
    others = [dim for dim in range(index.dim()) if dim != axis]
    return all(is_one(index.shape[dim]) or statically_known_true(index.stride(dim) == 0) for dim in others)


def row_shape(node: Node) -> tuple[int, ...] | None:
    """The dims of a tensor but the first, if they are the same in every call."""
    dims = example(node).shape[1:]
    return tuple(map(int, dims)) if example(node).dim() > 0 and all(map(is_concrete_int, dims)) else None


def before_reshape(node: Node) -> Node | None:
    """The node's input, if all that the node does is to reshape each of its rows."""
    tensor = node.args[0] if name_of(node) in _RESHAPES and node.args else None
    if not is_plain_cpu_tensor(tensor) or example(tensor).dtype != example(node).dtype:
        return None
    before, after = row_shape(tensor), row_shape(node)
    return tensor if before is not None and after is not None and math.prod(before) == math.prod(after) > 0 else None


def times_read(node: Node, user: Node) -> int:
    """How many of the arguments of `user` read the values of `node`."""
    if user.target is getattr and user.args[1] in ("shape", "dtype", "device", "ndim"):
        return 0
    only_metadata = _METADATA_ARGUMENT.get(name_of(user) or "")
    read: list[Node] = []
    torch.fx.map_arg([[arg for at, arg in enumerate(user.args) if at != only_metadata], user.kwargs], read.append)
    return read.count(node)


def may_write(node: Node, tensors: list[Node]) -> bool:
    """Whether the node may change one of the tensors, or any state that they depend on, such as the grad mode."""
    if node.op in ("placeholder", "get_attr"):
        return False
    if isinstance(node.target, torch._ops.OpOverload):
        return bool(node.target._schema.is_mutable)
    if isinstance(node.target, torch._ops.OpOverloadPacket):
        return any(getattr(node.target, name)._schema.is_mutable for name in node.target.overloads())
    module = (
        "torch"
        if node.op == "call_method" or node.target is torch.index_select
        else getattr(node.target, "__module__", None)
    )
    name = getattr(node.target, "__name__", str(node.target))
    if module not in _PLAIN_MODULES or _HIDDEN_WRITERS.search(name):
        return True

    given = dict(node.kwargs)
    if module == "torch.nn.functional" and inspect.isfunction(node.target):
        given = inspect.signature(node.target).bind(*node.args, **node.kwargs).arguments
    if given.get("max_norm") is not None:  # an embedding then scales its table
        return True
    if given.get("out") is not None:
        return _may_share_memory(given["out"], tensors)
    in_place = _WRITING_OPERATORS.fullmatch(name) if module == "_operator" else name.endswith("_")
    if in_place or given.get("inplace"):
        return not node.args or _may_share_memory(node.args[0], tensors)
    return False


def _may_share_memory(written: object, tensors: list[Node]) -> bool:
    if not is_plain_cpu_tensor(written):
        return True
    # The graph is reused for other inputs, and any two of those may be views of one another.
    sources = [node for node in written.graph.nodes if node.op in ("placeholder", "get_attr")]
    inputs = {_storage(node) for node in sources if is_plain_cpu_tensor(node)}
    suspects = inputs if _storage(written) in inputs else {_storage(written)}
    return any(_storage(tensor) in suspects for tensor in tensors)


def _storage(node: Node) -> StorageWeakRef:
    return StorageWeakRef(example(node).untyped_storage())
