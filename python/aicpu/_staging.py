"""Runs a loaded kernel on memory of the kind that CANN gives one: dense, aligned, and overlapping only by design."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from . import _native
from ._convert import Array
from ._layout import aligned_copy
from ._schema import Schema

_ALIGNMENT = 16  # what kernels promise Eigen

Named = list[tuple[str, Array]]


def run(
    op: str, schema: Schema | None, inputs: Named, outputs: Named, attrs: list[tuple[str, int, Any]]
) -> list[Array]:
    """Returns the outputs, with the shapes that the kernel gave them."""
    if not outputs:
        _run_in_place(op, inputs, attrs)
        return []
    written = [array if _is_plain(array) else aligned_copy(array) for _, array in outputs]
    read = [
        array
        if _is_plain(array) and not any(np.may_share_memory(array, other) for other in written)
        else aligned_copy(array)
        for _, array in inputs
    ]
    # A proto gives an output the name of an input to say that the two are one tensor, which the kernel updates.
    names = [name for name, _ in inputs]
    for port, output in zip(schema.outputs if schema else (), written, strict=False):
        if port.arity == "one" and names.count(port.name) == 1:
            i = names.index(port.name)
            if (read[i].dtype, read[i].shape) == (output.dtype, output.shape):
                output[...] = read[i]
                read[i] = output

    specs = _native.run(op, _renamed(inputs, read), _renamed(outputs, written), attrs)
    for (_, array), staged in zip(outputs, written, strict=True):
        if staged is not array:
            array[...] = staged
    return [_as_shaped(array, dims) for (_, array), (_, dims) in zip(outputs, specs, strict=True)]


def _run_in_place(op: str, inputs: Named, attrs: list[tuple[str, int, Any]]) -> None:
    """An op with no output is there to write to some of its inputs, and nothing says which."""
    staged = [array if _is_plain(array) and array.flags.writeable else aligned_copy(array) for _, array in inputs]
    _native.run(op, _renamed(inputs, staged), [], attrs)
    for (name, array), copy in zip(inputs, staged, strict=True):
        if copy is not array and copy.tobytes() != array.astype(copy.dtype).tobytes():
            require_writable(op, [(name, array)])
            array[...] = copy


def _is_plain(array: Array) -> bool:
    if array.dtype.hasobject:
        return True  # for the extension to refuse
    return array.flags.c_contiguous and array.dtype.isnative and array.ctypes.data % _ALIGNMENT == 0


def _renamed(named: Named, arrays: list[Array]) -> Named:
    return [(name, array) for (name, _), array in zip(named, arrays, strict=True)]


def require_writable(op: str, outputs: Named) -> None:
    """The library checks none of this for a loaded kernel's dense tensors."""
    for name, array in outputs:
        if not array.flags.writeable:
            raise ValueError(f"{op}: {name} cannot be written in place: it is read-only")
        if any(stride == 0 and dim > 1 for stride, dim in zip(array.strides, array.shape, strict=True)) and array.size:
            raise ValueError(f"{op}: {name} cannot be written in place: it is expanded")
    for (a_name, a), (b_name, b) in combinations(outputs, 2):
        if np.shares_memory(a, b):
            raise ValueError(f"{op}: {a_name} overlaps {b_name}")


def _as_shaped(array: Array, dims: list[int]) -> Array:
    """A kernel whose result has a size that depends on values fills the start of its output, and sets the dims."""
    size = math.prod(dims)
    if tuple(dims) == array.shape or min(dims, default=0) < 0 or size > array.size:
        return array
    return array.reshape(-1)[:size].reshape(dims)
