"""Turns arguments into NumPy arrays. The extension deals with their layout, and the library judges the rest."""

import operator
from collections import deque
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._numbers import cast_numbers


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


def as_indices(value: Any, name: str) -> Array:
    """Widens other integers to int64. Floats and bools keep their dtype, for the library to refuse."""
    array = _to_numpy(value, name)
    if array.dtype.kind == "i" and array.itemsize >= 4:
        return array
    if array.dtype.kind in "iu":
        fits = array.itemsize < 8 or array.size == 0 or array.max() < 2**63
        return array.astype(_INT64, order="C") if fits else cast_numbers(array, _INT64, name)
    return cast_numbers(value, _INT64, name) if _lost_its_integers(value, array) else array


def as_values(value: Any, dtype: np.dtype[Any], name: str) -> Array:
    """Python numbers take `dtype`. What has a dtype keeps it."""
    array = _to_numpy(value, name)
    return cast_numbers(value, dtype, name) if _is_untyped(value) else array


def as_end(value: Any, dtype: np.dtype[Any], name: str) -> Array:
    """An end of a ramp counts by its value alone, as the caller has named the dtype."""
    array = _to_numpy(value, name)
    return cast_numbers(value if _is_untyped(value) else array, dtype, name)


def as_output(value: Any, name: str) -> Array:
    if not hasattr(value, "__dlpack__"):
        raise TypeError(f"{name} must be a NumPy array or a DLPack tensor, not {type(value).__name__}")
    if getattr(value, "requires_grad", False) or _is_lazy_view(value):
        raise ValueError(f"{name} cannot be written in place: it requires grad, or is a conjugated or negated view")
    return _from_dlpack(value, name)


def as_integer(value: SupportsIndex, name: str, bits: int = 64) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if number.bit_length() >= bits:
        raise ValueError(f"{name} = {number} is out of range")
    return number


def _to_numpy(value: Any, name: str) -> Array:
    """Shares the memory of whatever has any."""
    if isinstance(value, np.ndarray):
        return value
    if hasattr(value, "__dlpack__"):
        return _from_dlpack(value.resolve_conj().resolve_neg() if _is_lazy_view(value) else value, name)
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    except (RuntimeError, TypeError):
        if not isinstance(value, _SEQUENCES):
            raise
        # PyTorch keeps some tensors from NumPy that it does share through DLPack.
        return _to_numpy([_to_numpy(item, name) for item in value], name)
    if array.ndim == 0 and array.dtype.kind in "OSU" and not isinstance(value, int):
        raise TypeError(f"{name} must be an array, a list or a number, not {type(value).__name__}")
    return array


def _lost_its_integers(value: object, array: Array) -> bool:
    """NumPy makes floats or objects of an empty list, of ints past int64, and of signed integers beside uint64."""
    return array.dtype.kind in "fO" and _has_only_integers(value)


def _has_only_integers(value: object) -> bool:
    if isinstance(value, _SEQUENCES):
        return all(map(_has_only_integers, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "iu"
    return isinstance(value, int) and not isinstance(value, bool)


def _is_untyped(value: object) -> bool:
    """Whether this is a Python number, or a sequence that is not made of arrays and NumPy scalars alone."""
    if isinstance(value, _SEQUENCES):
        return not value or any(map(_is_untyped, value))
    return isinstance(value, _NUMBER_TYPES) and not isinstance(value, np.generic)


def _is_lazy_view(tensor: Any) -> bool:
    """PyTorch can put off a negation or a conjugation, and DLPack then shows the memory without it."""
    return hasattr(tensor, "is_neg") and (tensor.is_neg() or tensor.is_conj())


def _from_dlpack(tensor: object, name: str) -> Array:
    try:
        return _native.from_dlpack(tensor)
    except (BufferError, RuntimeError, ValueError) as error:
        cause = str(error).partition("\n")[0]  # PyTorch appends a C++ backtrace
        raise ValueError(f"{name} cannot be shared through DLPack: {cause}") from None
