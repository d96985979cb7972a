"""Copies that cost what is stored, however far a stride of 0 expands it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def unexpanded(tensor: Any, strides: tuple[int, ...]) -> Any:
    return tensor[tuple(slice(None if stride else 1) for stride in strides)] if 0 in strides else tensor


def copy(array: NDArray[Any], dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
    """Aligned, and in native byte order."""
    array = np.asarray(array)
    if dtype is None:
        dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    stored = np.array(unexpanded(array, array.strides), dtype, order="C")
    return stored if stored.shape == array.shape else np.broadcast_to(stored, array.shape)
