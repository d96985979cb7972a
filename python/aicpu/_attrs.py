"""Gives each keyword of a call a kind. The library converts between kinds, and refuses unknown names."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _dtypes, _layout, _native
from ._messages import quote, quote_number, refuse_type
from ._schema import KINDS, Schema

_FLOAT_LIMIT = 2.0**128 - 2.0**103  # from here, float32 rounds to infinity
_WANTED = "a number, a bool, a string, a dtype, a list of one of those, or a list of lists of ints"


def bind(op: str, schema: Schema | None, attrs: Mapping[str, Any]) -> list[tuple[str, int, object]]:
    """As (name, kind, value). None stands for an attribute that is absent."""
    declared = {attr.name: attr.kind for attr in schema.attrs} if schema else {}
    bound: list[tuple[str, int, object]] = []
    for name, value in attrs.items():
        if value is not None:
            kind, plain = _plain(value, declared.get(name, ""), f"{op}: attribute {quote(name)}")
            bound.append((name.encode(errors="replace").decode(), KINDS.index(kind), plain))
    # A kernel's getter would read 0, or follow a null pointer.
    for attr in schema.attrs if schema else ():
        if attr.required and attrs.get(attr.name) is None:
            given = f"; the call has {quote(', '.join(attrs))}" if attrs else ""
            raise ValueError(f"{op}: attribute {attr.name} is required, but is missing{given}")
    return bound


def _plain(value: Any, declared: str, what: str, depth: int = 0) -> tuple[str, Any]:
    if declared == "tensor":
        return "tensor", _layout.aligned_copy(_native.as_array(value, what))
    if isinstance(value, np.dtype | type) or (isinstance(value, str) and "dtype" in declared):
        return "dtype", _dtype_value(value, what)
    if isinstance(value, np.generic) or hasattr(value, "__dlpack__"):
        value = (value if isinstance(value, np.generic) else _native.as_array(value, what)).tolist()
    if isinstance(value, bool):
        return "bool", value
    if isinstance(value, str):
        value.encode()  # or the error would name no cause
        return "string", value
    if isinstance(value, int) and "float" not in declared:
        if not -(2**63) <= value < 2**63:
            raise ValueError(f"{what} = {quote_number(value)} does not fit int64")
        return "int", int(value)
    if isinstance(value, int | float | np.floating):
        if _FLOAT_LIMIT <= value < math.inf or -math.inf < value <= -_FLOAT_LIMIT:
            raise ValueError(f"{what} = {quote_number(value)} does not fit float32")
        return "float", float(value)
    if isinstance(value, list | tuple | range) and depth < 2:
        return _list([_plain(item, declared, what, depth + 1) for item in value], what)
    refuse_type(value, what, _WANTED)


def _list(items: list[tuple[str, Any]], what: str) -> tuple[str, list[Any]]:
    kinds = {kind for kind, _ in items} or {"int"}
    kind = "list[float]" if kinds == {"int", "float"} else f"list[{' and '.join(sorted(kinds))}]"
    if kind not in KINDS:
        raise TypeError(f"{what} must be {_WANTED}, not {kind}")
    return kind, [value for _, value in items]


def _dtype_value(value: Any, what: str) -> int:
    if isinstance(value, str) and value in _dtypes.VALUES:
        return _dtypes.VALUES[value]
    try:
        return _dtypes.VALUES[np.dtype(value).name]
    except (KeyError, TypeError, ValueError, SyntaxError):
        raise ValueError(f"{what} = {quote(repr(value))} is no dtype of the library") from None
