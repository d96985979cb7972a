"""Turns arguments into NumPy arrays. The extension deals with their layout, and the library judges the rest."""

import operator
from collections import deque
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dlpack
from ._layout import copy, unexpanded
from ._messages import quote, quote_number, refuse_type
from ._numbers import cast_numbers, refuse_number


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


Array: TypeAlias = NDArray[Any]
Input: TypeAlias = ArrayLike | SupportsDLPack
Output: TypeAlias = Array | SupportsDLPack

_INT64 = np.dtype(np.int64)
_UINT64 = np.dtype(np.uint64)
_SEQUENCES = (list, tuple, range, deque)
_NUMBER_TYPES = (bool, int, float, complex)


def as_array(value: Any, name: str) -> Array:
    """Takes the dtype that NumPy infers, except that integers never become floats."""
    array = _to_numpy(value, name)
    if array.size > 0 and _lost_its_integers(value, array):
        return cast_numbers(value, _INT64 if array.min() < 0 else _UINT64, name)
    return array


def as_integers(value: Any, name: str) -> Array:
    """Floats and bools keep their dtype, for the library to refuse."""
    array = _to_numpy(value, name)
    return cast_numbers(value, _INT64, name) if _lost_its_integers(value, array) else array


def as_indices(value: Any, name: str) -> Array:
    """Widens integers other than int32 and int64."""
    array = as_integers(value, name)
    if array.dtype.kind not in "iu" or (array.dtype.kind == "i" and array.itemsize >= 4):
        return array
    stored = unexpanded(np.asarray(array), array.strides)
    if array.itemsize == 8 and array.size > 0 and stored.max() >= 2**63:
        first = int((stored >= 2**63).argmax())
        refuse_number(stored.item(first), first, stored.shape, _INT64, name)
    return copy(array, _INT64)


def as_values(value: Any, dtype: np.dtype[Any], name: str) -> Array:
    """Python numbers take `dtype`. What has a dtype keeps it."""
    array = _to_numpy(value, name)
    return cast_numbers(value, dtype, name) if is_untyped(value) else array


def as_end(value: Any, dtype: np.dtype[Any], name: str) -> Array:
    """An end of a ramp counts by its value alone, as the caller has named the dtype."""
    array = _to_numpy(value, name)
    return cast_numbers(value if is_untyped(value) else array, dtype, name)


def as_output(value: Any, name: str) -> Array:
    if not hasattr(value, "__dlpack__"):
        refuse_type(value, name, "a NumPy array or a DLPack tensor")
    return _dlpack.write(value, name)


def as_integer(value: SupportsIndex, name: str, bits: int = 64) -> int:
    try:
        number = operator.index(value)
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


def _to_numpy(value: Any, name: str) -> Array:
    """Shares the memory of whatever has any."""
    if isinstance(value, np.ndarray):
        return value
    if hasattr(value, "__dlpack__"):
        return _dlpack.read(value, name)
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {quote(error)}") from None
    except (RuntimeError, TypeError):
        if not isinstance(value, _SEQUENCES):
            raise
        # PyTorch keeps some tensors from NumPy that it does share through DLPack.
        return _to_numpy([_to_numpy(item, name) for item in value], name)
    if array.ndim == 0 and array.dtype.kind in "OSU" and not isinstance(value, int):
        refuse_type(value, name, "an array, a list or a number")
    return array


def _lost_its_integers(value: object, array: Array) -> bool:
    """NumPy makes floats or objects of an empty list, of ints past int64, and of signed integers beside uint64."""
    return array.dtype.kind in "fO" and _has_only_integers(value)


def _has_only_integers(value: object) -> bool:
    if isinstance(value, _SEQUENCES):
        return all(type(item) is int or _has_only_integers(item) for item in value)
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "iu"
    return isinstance(value, int) and not isinstance(value, bool)


def is_untyped(value: object) -> bool:
    """Whether this is a Python number, or a sequence that is not made of arrays and NumPy scalars alone."""
    if isinstance(value, _SEQUENCES):
        return not value or any(is_untyped(item) for item in value if not isinstance(item, np.generic))
    return isinstance(value, _NUMBER_TYPES) and not isinstance(value, np.generic)
