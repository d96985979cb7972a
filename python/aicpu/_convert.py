"""Turns arguments into NumPy arrays. The extension deals with their layout, and the library judges the rest."""

import math
import operator
from collections import UserList, deque
from typing import Any, NoReturn, Protocol, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dlpack, _native
from ._layout import copy, unexpanded
from ._messages import quote, quote_number, refuse_type


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


Array: TypeAlias = NDArray[Any]
Input: TypeAlias = ArrayLike | SupportsDLPack
Out = TypeVar("Out", bound=Array | SupportsDLPack)

_INT64 = np.dtype(np.int64)
_UINT64 = np.dtype(np.uint64)
_SEQUENCES = (list, tuple, range, deque, UserList)
_PYTHON_NUMBERS = frozenset({bool, int, float, complex})
_MOST_DIMS = 64  # NumPy's limit


def as_array(value: Any, name: str) -> Array:
    """Takes the dtype that NumPy infers, except that integers never become floats."""
    array = _to_numpy(value, name)
    if array.size > 0 and _lost_its_integers(value, array):
        return _cast(value, _INT64 if array.min() < 0 else _UINT64, name)
    return array


def as_integers(value: Any, name: str) -> Array:
    """Floats and bools keep their dtype, for the library to refuse."""
    array = _to_numpy(value, name)
    return _cast(value, _INT64, name) if _lost_its_integers(value, array) else array


def as_indices(value: Any, name: str) -> Array:
    """Widens integers other than int32 and int64."""
    if name == "num":  # the only such argument that is one number
        _require_one(value, name)
    array = as_integers(value, name)
    if array.dtype.kind not in "iu" or (array.dtype.kind == "i" and array.itemsize >= 4):
        return array
    stored = unexpanded(array, array.strides)
    if array.itemsize == 8 and array.size > 0 and stored.max() >= 2**63:
        first = int((stored >= 2**63).argmax())
        _refuse_number(stored.item(first), first, stored.shape, _INT64, name)
    return copy(array, _INT64)


def as_values(value: Any, name: str, dtype: np.dtype[Any]) -> Array:
    """Python numbers take `dtype`. What has a dtype keeps it, as does a list with a date or a duration in it."""
    array = _to_numpy(value, name)
    return _cast(value, dtype, name) if is_untyped(value) and array.dtype.kind not in "mM" else array


def as_end(value: Any, name: str, dtype: np.dtype[Any]) -> Array:
    """An end of a ramp counts by its value alone, as the caller has named the dtype."""
    _require_one(value, name)
    array = _to_numpy(value, name)
    if array.dtype.kind in "mM":
        raise ValueError(f"LinSpace: {name} has dtype {array.dtype}, but must be a number, not a date or a duration")
    return _cast(value if is_untyped(value) else array, dtype, name)


def as_output(value: Any, name: str) -> Array:
    if isinstance(value, np.ndarray):
        return _unmasked(value, name)
    if not hasattr(value, "__dlpack__"):
        refuse_type(value, name, "a NumPy array or a DLPack tensor")
    return _dlpack.share(value, name, to_write=True)


def as_integer(value: SupportsIndex, name: str, bits: int = 64) -> int:
    try:
        number = operator.index(_unmasked(value, name) if isinstance(value, np.ndarray) else value)
    except TypeError:
        refuse_type(value, name, "an integer")
    if number.bit_length() >= bits:
        raise ValueError(f"{name} = {quote_number(number)} is out of range")
    return number


def as_bool(value: object, name: str) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        refuse_type(value, name, "a bool")
    return bool(value)


def as_dtype(value: DTypeLike) -> np.dtype[Any]:
    try:
        return np.dtype(value)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"dtype is not a NumPy dtype: {quote(error)}") from None


def is_untyped(value: object) -> bool:
    """Whether this is a Python number, or a sequence that is not made of arrays and NumPy scalars alone."""
    if isinstance(value, _SEQUENCES):
        return not value or any(is_untyped(item) for item in value if not isinstance(item, np.generic))
    return isinstance(value, int | float | complex) and not isinstance(value, np.generic)


def shape_of(value: Any, name: str) -> tuple[int, ...]:
    """The shape that an argument has if it is rectangular. It reads only first items, so it converts no sequence."""
    dims: list[int] = []
    while isinstance(value, _SEQUENCES) and value and len(dims) <= _MOST_DIMS:
        dims.append(len(value))
        value = value[0]
    return (*dims, *(_to_numpy(value, name).shape if _is_array_like(value) or not dims else ()))


def may_overlap(value: Any, out: Array) -> bool:
    """Whether writing to `out` may change an argument as the caller gave it."""
    if isinstance(value, _SEQUENCES):
        return not _is_flat(value) and any(may_overlap(item, out) for item in value)
    if _dlpack.is_pytorch_tensor(value) and (value.is_neg() or value.is_conj()):
        return True  # only a copy of it can be read
    return np.may_share_memory(_to_numpy(value, "an input"), out)


def _require_one(value: Any, name: str) -> None:
    """The library would say the same, but only after a conversion that may take far more memory than the argument."""
    if math.prod(shape := shape_of(value, name)) > 1:
        raise ValueError(f"LinSpace: {name} has shape {quote(list(shape))}, but must have shape [] or [1]")


def _is_array_like(value: object) -> bool:
    has_protocol = hasattr(value, "__dlpack__") or hasattr(value, "__array__")
    return has_protocol and not isinstance(value, np.generic | type)  # NumPy's scalars and their types have one too


def _is_flat(sequence: Any) -> bool:
    """Whether a sequence holds only numbers."""
    kinds = set() if isinstance(sequence, range) else set(map(type, sequence))
    return all(kind in _PYTHON_NUMBERS or issubclass(kind, np.generic) for kind in kinds)


def _to_numpy(value: Any, name: str) -> Array:
    """Shares the memory of whatever has any."""
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        try:
            return _dlpack.share(value, name)
        except ValueError:
            if _dlpack.is_pytorch_tensor(value) or not hasattr(value, "__array__"):
                raise
    items = _with_plain_items(value, name) if isinstance(value, _SEQUENCES) else value
    try:
        array = np.asanyarray(items)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {quote(error)}") from None
    if array.ndim == 0 and array.dtype.kind in "OSU" and not isinstance(value, int | np.ndarray):
        refuse_type(value, name, "an array, a list or a number")
    return _unmasked(array, name)


def _with_plain_items(value: Any, name: str, depth: int = 0) -> Any:
    """Reads the arrays and tensors within a sequence, as NumPy would drop their masks and derivatives."""
    if not isinstance(value, _SEQUENCES):
        return _to_numpy(value, name) if _is_array_like(value) else value
    if depth > _MOST_DIMS:
        raise ValueError(f"{name} is nested more than {_MOST_DIMS} deep")
    return value if _is_flat(value) else [_with_plain_items(item, name, depth + 1) for item in value]


def _unmasked(array: Array, name: str) -> Array:
    mask = None if type(array) is np.ndarray else np.ma.getmask(array)
    if mask is not None and mask.dtype == bool and unexpanded(mask, mask.strides).any():
        raise ValueError(f"{name} has masked elements, and an op knows no mask. Use filled() or compressed() first")
    return np.asarray(array)


def _lost_its_integers(value: object, array: Array) -> bool:
    """NumPy makes floats or objects of an empty list, of ints past int64, and of signed integers beside uint64."""
    return array.dtype.kind in "fO" and not _is_array_like(value) and _has_only_integers(value)


def _has_only_integers(value: object) -> bool:
    if isinstance(value, _SEQUENCES):
        return all(type(item) is int or _has_only_integers(item) for item in value)
    if isinstance(value, np.generic) or _is_array_like(value):
        return _to_numpy(value, "an item").dtype.kind in "iu"
    return isinstance(value, int) and not isinstance(value, bool)


def _cast(numbers: object, dtype: np.dtype[Any], name: str) -> Array:
    """Floats round to the nearest value of a floating dtype. Any other change of value is an error."""
    exact = np.array(_with_plain_items(numbers, name), dtype=object)
    items = exact.ravel().tolist()
    if not _PYTHON_NUMBERS.issuperset(map(type, items)):
        items = [item[()] if isinstance(item, np.ndarray) else item for item in items]
    result = np.empty(exact.shape, dtype.newbyteorder("="))
    if (count := _native.store_items(items, result, name)) < len(items):
        _refuse_number(items[count], count, exact.shape, dtype, name)
    return result


def _refuse_number(number: object, index: int, shape: tuple[int, ...], dtype: np.dtype[Any], name: str) -> NoReturn:
    position = [int(coordinate) for coordinate in np.unravel_index(index, shape)]
    raise ValueError(f"{name}{position or ''} = {quote_number(number)} does not fit {dtype}")
