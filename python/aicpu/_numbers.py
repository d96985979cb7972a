"""Gives Python numbers a dtype, if it can hold them. NumPy alone would wrap, truncate or overflow in silence."""

import functools
import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class _Range(NamedTuple):
    """A dtype holds the finite values strictly between these bounds."""

    below: int
    above: int
    whole: bool


@functools.cache
def _range_of(dtype: np.dtype[Any]) -> _Range | None:
    if dtype.kind == "b":
        return _Range(-1, 2, whole=True)
    if dtype.kind in "iu":
        return _Range(np.iinfo(dtype).min - 1, np.iinfo(dtype).max + 1, whole=True)
    if dtype.name == "bfloat16":
        exponent, fraction_bits = 128, 7
    elif dtype.char in "efdFD":
        exponent, fraction_bits = np.finfo(dtype).maxexp, np.finfo(dtype).nmant
    else:
        return None
    rounds_to_infinity = 2**exponent - 2 ** (exponent - fraction_bits - 2)
    return _Range(-rounds_to_infinity, rounds_to_infinity, whole=False)


def _holds(bounds: _Range, number: float) -> bool:
    if bounds.below < number < bounds.above:
        return not bounds.whole or number == int(number)
    return not bounds.whole and isinstance(number, float) and not math.isfinite(number)


def _rounded_to_bfloat16(number: float) -> float:
    """ml_dtypes would round twice, by way of float32, and takes no int past 64 bits."""
    if number == 0 or not math.isfinite(number):
        return float(number)
    ulp = Fraction(2) ** (max(math.frexp(number)[1], -125) - 8)
    return math.copysign(round(Fraction(number) / ulp) * ulp, number)


def cast_numbers(numbers: object, dtype: np.dtype[Any], name: str) -> NDArray[Any]:
    """Floats round to the nearest value of a floating dtype. Any other change of value is an error."""
    exact = np.array(numbers, dtype=object)
    bounds = _range_of(dtype)
    if bounds is None:
        raise ValueError(f"{name} cannot take dtype {dtype}, which is not supported")
    flat = [item.item() if hasattr(item, "item") else item for item in exact.flat]
    for i, number in enumerate(flat):
        if isinstance(number, complex):
            fits = dtype.kind == "c" and _holds(bounds, number.real) and _holds(bounds, number.imag)
        else:
            fits = isinstance(number, int | float) and _holds(bounds, number)
        if not fits:
            position = [int(coordinate) for coordinate in np.unravel_index(i, exact.shape)]
            raise ValueError(f"{name}{position or ''} = {number!r} does not fit {dtype}")
    if dtype.name == "bfloat16":
        flat = [_rounded_to_bfloat16(number) for number in flat]
    return np.array(flat, dtype).reshape(exact.shape)
