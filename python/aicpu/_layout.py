"""Copies of arrays. Each costs what is stored, however far a stride of 0 expands that."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray


def unexpanded(tensor: Any, strides: tuple[int, ...]) -> Any:
    return tensor[tuple(slice(None if stride else 1) for stride in strides)] if 0 in strides else tensor


def copy(array: NDArray[Any], dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
    """The copy is aligned, and in native byte order."""
    stored = np.array(unexpanded(array, array.strides), dtype or array.dtype.newbyteorder("="), order="C")
    return stored if stored.shape == array.shape else np.broadcast_to(stored, array.shape)


def restorer(array: NDArray[Any]) -> Callable[[], None]:
    """Returns a function that gives the array back the values that it has now."""
    stored = unexpanded(array, array.strides)
    return partial(np.copyto, stored, stored.copy())
