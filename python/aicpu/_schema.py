"""What an op takes and gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._messages import refuse_type

# These are in the order of their enums in aicpu/schema.h and aicpu/types.h. A dtype has NumPy's name, if it has one.
_ARITIES = ("one", "optional", "dynamic")
# fmt: off
_KINDS = (
    "empty", "int", "bool", "float", "string", "dtype", "list[int]", "list[float]", "list[bool]", "list[string]",
    "list[dtype]", "list[list[int]]", "shape", "tensor", "list[shape]", "list[tensor]",
)
DTYPES = dict(enumerate([
    "float32", "float16", "int8", "int32", "uint8", "", "int16", "uint16", "uint32", "int64", "uint64", "float64",
    "bool", "string", "dual_sub_int8", "dual_sub_uint8", "complex64", "complex128", "qint8", "qint16", "qint32",
    "quint8", "quint16", "resource", "string_ref", "dual", "", "bfloat16", "undefined", "int4", "uint1", "int2",
    "uint2", "complex32", "hifloat8", "float8_e5m2", "float8_e4m3fn", "float8_e8m0fnu", "float6_e3m2", "float6_e2m3",
    "float4_e2m1", "float4_e1m2",
]))
# fmt: on
DTYPE_VALUES = {name: value for value, name in DTYPES.items() if name}


@dataclass(frozen=True)
class Port:
    """An input or an output."""

    name: str
    arity: str  # "one", "optional", or "dynamic" for any number of tensors
    dtypes: tuple[str, ...]  # those allowed; empty if the proto does not say
    same_dtype_as: str | None  # an earlier input


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # such as "int", "dtype" or "list[float]"
    required: bool
    default: Any  # None if it is required; a list is a tuple, and a dtype its name


@dataclass(frozen=True)
class Schema:
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    attrs: tuple[Attribute, ...]


known: dict[str, Schema] = {}  # `load` clears it, as a proto may replace a built-in op's schema


def op_schema(name: str, /) -> Schema:
    """Return an op's inputs, outputs and attributes. An unknown op, or a kernel with no proto, raises ValueError.

    >>> op_schema("ScatterElements").attrs[1]
    Attribute(name='reduction', kind='string', required=False, default='none')
    """
    if not isinstance(name, str):
        refuse_type(name, "the op's name", "a string")
    if schema := known.get(name):
        return schema
    inputs, outputs, attrs = _native.schema(name.encode(errors="replace").decode())
    schema = known[name] = Schema(
        tuple(_port(*port) for port in inputs),
        tuple(_port(*port) for port in outputs),
        tuple(_attribute(*attr) for attr in attrs),
    )
    return schema


def _port(name: str, arity: int, dtypes: list[int], same_dtype_as: str) -> Port:
    return Port(name, _ARITIES[arity], tuple(DTYPES[dtype] for dtype in dtypes), same_dtype_as or None)


def _attribute(name: str, kind: int, required: bool, default: Any) -> Attribute:
    def as_written(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(as_written, value))
        if isinstance(value, float):
            return float(str(np.float32(value)))  # 0.1, not 0.10000000149011612
        return DTYPES.get(value) if "dtype" in _KINDS[kind] else value

    return Attribute(name, _KINDS[kind], required, as_written(default))
