"""Makes plain values of a call's keywords. The library converts their kinds, and refuses unknown or missing names."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._convert import as_array, shape_of
from ._messages import quote, quote_number, refuse_type
from ._schema import DTYPE_VALUES, Schema

_FLOAT_LIMIT = 2.0**128 - 2.0**103  # from here, float32 rounds to infinity
_MOST_ITEMS = 2**20
_WANTED = "a number, a bool, a string, a dtype, a list of one of those, or a list of lists of ints"


def bind(op: str, schema: Schema | None, attrs: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Returns (name, value) for each attribute. One that is None is absent."""
    kinds = {attr.name: attr.kind for attr in schema.attrs} if schema else {}
    if kinds.get("dst_type") == "int":
        kinds["dst_type"] = "dtype"  # protos declare it as a dtype's number
    return [
        (name.encode(errors="replace").decode(), _plain(value, kinds.get(name, ""), f"{op}: attribute {quote(name)}"))
        for name, value in attrs.items()
        if value is not None
    ]


def _plain(value: Any, declared: str, what: str, depth: int = 0) -> Any:
    if declared == "tensor":
        array = as_array(value, what)
        return np.array(array, array.dtype.newbyteorder("="), order="C")
    if isinstance(value, str) and "dtype" not in declared:
        return value.encode().decode()  # the extension would refuse what is not UTF-8, but name no cause
    if isinstance(value, np.dtype | type | str) and "float" not in declared and "bool" not in declared:
        return _dtype_value(value, what)
    if isinstance(value, np.generic) or hasattr(value, "__dlpack__"):
        array = as_array(value, what)
        if array.dtype.kind in "mM":
            raise TypeError(f"{what} must be {_WANTED}, not {array.dtype}")
        _require_few(array.shape, declared, what)
        value = array.tolist()
    if isinstance(value, int) and ("float" not in declared or isinstance(value, bool)):
        if not -(2**63) <= value < 2**63:
            raise ValueError(f"{what} = {quote_number(value)} does not fit int64")
        return value if isinstance(value, bool) else int(value)
    if isinstance(value, int | float | np.floating):
        if _FLOAT_LIMIT <= value < math.inf or -math.inf < value <= -_FLOAT_LIMIT:
            raise ValueError(f"{what} = {quote_number(value)} does not fit float32")
        return float(np.float32(value))
    if not isinstance(value, list | tuple | range) or depth == 2:
        refuse_type(value, what, _WANTED)
    _require_few(shape_of(value, what), declared, what)
    items = [_plain(item, declared, what, depth + 1) for item in value]
    types = sorted({type(item).__name__ for item in items})
    if types == ["float", "int"] and depth == 0:
        return [float(np.float32(item)) for item in items]
    if len(types) > 1 or (depth > 0 and types not in ([], ["int"])):
        raise TypeError(f"{what} must be {_WANTED}, but has items of {' and '.join(types)}")
    return items


def _require_few(shape: tuple[int, ...], declared: str, what: str) -> None:
    """Each item becomes an object, and an expanded array or a range may have more of them than memory holds."""
    if shape and declared and "list" not in declared:
        raise ValueError(f"{what} has shape {quote(list(shape))}, but must be one {declared}")
    if math.prod(max(dim, 1) for dim in shape) > _MOST_ITEMS:
        raise ValueError(f"{what} has shape {quote(list(shape))}, but a list may have {_MOST_ITEMS} items at most")


def _dtype_value(value: Any, what: str) -> int:
    if isinstance(value, str) and value in DTYPE_VALUES:
        return DTYPE_VALUES[value]
    try:
        return DTYPE_VALUES[np.dtype(value).name]
    except (KeyError, TypeError, ValueError, SyntaxError):
        raise ValueError(f"{what} = {quote(repr(value))} is no dtype of the library") from None
