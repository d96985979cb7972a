"""Turns the inputs of any op into arrays. Its schema gives Python numbers their dtype."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _convert, _native
from ._convert import Array
from ._schema import DTYPE_VALUES, Port, Schema

_INDEX_DTYPES = ("int32", "int64")
# Python numbers whose own dtype a port does not take get the first of these that it does, from their kind on.
_INTEGERS = ("int64", "int32", "int16", "int8", "uint64", "uint32", "uint16", "uint8")
_FALLBACKS = (*_INTEGERS, "float64", "float32", "float16", "bfloat16", "complex128", "complex64")
_FIRST_FALLBACK = {"i": "int64", "u": "int64", "f": "float64", "c": "complex128"}


def bind(
    schema: Schema | None, values: Sequence[Any], built_in: bool, out: Array | None, int32_from: int | None = None
) -> list[tuple[str, Array]]:
    """Returns each array, with the name of its port. `out` is the first output, if the caller gave it.

    From the input `int32_from` on, Python ints become int32 in place of int64, wherever they are free to.
    """
    ports = _ports(schema.inputs if schema else (), len(values))
    for value, port in zip(values, ports, strict=True):
        if value is None and port.arity == "optional":
            raise TypeError(
                f"{port.name} is None, but only the last optional inputs can be left out, as a kernel finds its inputs "
                "by position. Give it the value that its absence stands for."
            )
    arrays = [
        _convert.as_indices(value, port.name)
        if built_in and port.dtypes == _INDEX_DTYPES
        else _convert.as_array(value, port.name)
        for value, port in zip(values, ports, strict=True)
    ]
    untyped = [i for i, value in enumerate(values) if _convert.is_untyped(value)]
    if built_in and schema and out is not None and out.dtype.name in schema.outputs[0].dtypes:
        ports, arrays = [*ports, schema.outputs[0]], [*arrays, out]  # its dtype counts as an input's does
    dtypes = {i: _dtype_for(i, ports, arrays, untyped, built_in) for i in untyped}
    if int32_from is not None:
        free = [i for i in untyped if i >= int32_from and dtypes[i] == np.int64 and _fits_int32(arrays[i], ports[i])]
        for i in free:
            if all(k in free for k, other in enumerate(ports) if _are_kin(ports[i], other, built_in)):
                dtypes[i] = np.dtype(np.int32)
    for i, dtype in dtypes.items():
        if dtype != arrays[i].dtype:
            arrays[i] = _convert.as_values(values[i], ports[i].name, dtype)
    return [(ports[i].name, arrays[i]) for i in range(len(values))]


def flattened(ports: Sequence[Port], inputs: Sequence[Any]) -> list[Any]:
    """A dynamic port's tensors may come in one list, as they do to a golden. Optional ones at the end may be None."""
    values: list[Any] = []
    for i, value in enumerate(inputs):
        is_run = i < len(ports) and ports[i].arity == "dynamic" and isinstance(value, list | tuple)
        is_run = is_run and all(hasattr(item, "__dlpack__") for item in value)
        values.extend(value if is_run else [value])
    while 0 < len(values) <= len(ports) and values[-1] is None and ports[len(values) - 1].arity == "optional":
        values.pop()
    return values


def _ports(declared: Sequence[Port], count: int) -> list[Port]:
    """The port of each tensor. Dynamic ones share the surplus, or else optional ones take it in order."""
    arities = [port.arity for port in declared]
    surplus = max(count - arities.count("one"), 0)
    ports: list[Port] = []
    for port in declared:
        if port.arity == "one":
            ports.append(port)
        elif port.arity == "dynamic":
            ports += [port] * (surplus // arities.count("dynamic"))
        elif "dynamic" not in arities and surplus > 0:
            ports.append(port)
            surplus -= 1
    return ports[:count] + [Port(f"input {i}", "one", (), None) for i in range(len(ports), count)]


def _dtype_for(i: int, ports: list[Port], arrays: list[Array], untyped: list[int], built_in: bool) -> np.dtype[Any]:
    port = ports[i]
    kin = [k for k, other in enumerate(ports) if _are_kin(port, other, built_in)]
    if typed := [k for k in kin if k not in untyped]:
        dtype = arrays[typed[0]].dtype
        return np.dtype(np.int64) if dtype.kind in "mM" else dtype  # no number becomes a date or a duration
    dtype = np.result_type(*(arrays[k] for k in kin))
    if arrays[i].size == 0 and len(kin) == 1 and "int64" in port.dtypes and "float64" not in port.dtypes:
        return np.dtype(np.int64)
    # Floats for indices stay floats, for the op to refuse.
    if port.dtypes and dtype.name not in port.dtypes and dtype.kind in _FIRST_FALLBACK:
        for name in _FALLBACKS[_FALLBACKS.index(_FIRST_FALLBACK[dtype.kind]) :]:
            if name in port.dtypes:
                return _native.numpy_dtype(DTYPE_VALUES[name])
    return dtype


def _fits_int32(array: Array, port: Port) -> bool:
    return "int32" in (port.dtypes or _INDEX_DTYPES) and bool(((array >= -(2**31)) & (array < 2**31)).all())


def _are_kin(a: Port, b: Port, built_in: bool) -> bool:
    """Few protos tie dtypes together. Most only write the same list twice."""
    tied = (a.same_dtype_as or a.name) == (b.same_dtype_as or b.name)
    return tied or (not built_in and bool(a.dtypes) and a.dtypes == b.dtypes)
