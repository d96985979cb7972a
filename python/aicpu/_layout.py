"""Copies of arrays, in the layouts that ops need."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CACHE_LINE = 64


def unexpanded(tensor: Any, strides: tuple[int, ...]) -> Any:
    return tensor[tuple(slice(None if stride else 1) for stride in strides)] if 0 in strides else tensor


def copy(array: NDArray[Any], dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
    """Aligned, and in native byte order. It costs what is stored, however far a stride of 0 expands that."""
    array = np.asarray(array)
    if dtype is None:
        dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    stored = np.array(unexpanded(array, array.strides), dtype, order="C")
    return stored if stored.shape == array.shape else np.broadcast_to(stored, array.shape)


def aligned_copy(array: NDArray[Any]) -> NDArray[Any]:
    """Dense too."""
    copied = aligned_zeros(array.shape, array.dtype if array.dtype.isnative else array.dtype.newbyteorder())
    copied[...] = array
    return copied


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """On a cache line, which is enough for a kernel that was compiled for any vector width."""
    size = math.prod(shape) * dtype.itemsize
    if size > sys.maxsize - _CACHE_LINE:
        raise MemoryError(f"an array of {size} bytes cannot be allocated")
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % _CACHE_LINE)
