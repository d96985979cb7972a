"""Gives numbers in any form a dtype, and names the first that it cannot hold. The extension does the rounding."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._messages import quote, quote_number

_PLAIN_TYPES = frozenset({bool, int, float, complex})


def cast_numbers(numbers: object, dtype: np.dtype[Any], name: str) -> NDArray[Any]:
    """Floats round to the nearest value of a floating dtype. Any other change of value is an error."""
    exact = np.array(numbers, dtype=object)
    items = exact.ravel().tolist()
    if not _PLAIN_TYPES.issuperset(map(type, items)):
        items = [item.item() if hasattr(item, "item") else item for item in items]
    result = _native.cast_items(items, dtype)
    if result is None:
        raise ValueError(f"{name} cannot take dtype {quote(dtype)}, which is not supported")
    if isinstance(result, int):
        refuse_number(items[result], result, exact.shape, dtype, name)
    return result.reshape(exact.shape)


def refuse_number(number: object, index: int, shape: tuple[int, ...], dtype: np.dtype[Any], name: str) -> NoReturn:
    position = [int(coordinate) for coordinate in np.unravel_index(index, shape)]
    raise ValueError(f"{name}{position or ''} = {quote_number(number)} does not fit {dtype}")
