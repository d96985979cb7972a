"""When a kernel's values differ from a golden's, and when that proves nothing."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_TOLERANCES = {
    "float16": 5e-3,
    "bfloat16": 4e-2,
    "float32": 1e-4,
    "complex64": 1e-4,
    "float64": 1e-9,
    "complex128": 1e-9,
}
_EPSILONS = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23, "complex64": 2**-23}


def mismatches(got: Array, want: Array) -> Array:
    """Marks where the kernel's `got` differs from the golden's `want`, whose dtype may be wider."""
    with np.errstate(all="ignore"):
        if not is_float(got):
            return np.asarray(got != (want.real if want.dtype.kind == "c" else want).astype(got.dtype))
        a, b = wide(got), wide(want)
        rounded = b if want.dtype.kind == "c" else wide(b.astype(got.dtype))  # which may overflow
        return np.asarray(~((a == rounded) | (np.isnan(a) & np.isnan(b)) | (abs(a - b) <= _bound(got, want))))


def doubt(got: Array, want: Array, inputs: list[Array], ask: Callable[[list[Array]], Array], index: int) -> str:
    """Why a sound kernel might give `got` as its output `index`, or "". `ask` gives the golden's for other inputs."""
    wrong = mismatches(got, want)
    floats = [array for array in inputs if is_float(array)]
    with np.errstate(all="ignore"):
        a, b = wide(got)[wrong], wide(want)[wrong]
        if mismatches(ask(inputs), want).any():
            return "golden.py is random"
        if any(array.dtype.kind == "c" for array in (got, *inputs)):
            return "golden.py may be the formula for real numbers"
        if any(array.size == 0 for array in inputs):
            return "an input is empty"
        if not all(np.isfinite(wide(array)).all() for array in floats) or not np.isfinite(b).any():
            return "infinities or NaN are involved"
        is_cut = want.itemsize == got.itemsize or (want.itemsize < got.itemsize and not is_float(want))
        if is_float(want) != is_float(got) or (want.dtype != got.dtype and is_cut):
            return f"golden.py gives {want.dtype.name}"
        if any(array.dtype == bool and array.view(np.uint8).max() > 1 for array in inputs):
            return "a bool input holds other bytes than 0 and 1"
        if got.dtype.kind in "iu" and floats and _is_cast_out_of_range(got, floats[0], wrong):
            return f"a value is outside the range of {got.dtype.name}"
        if got.dtype.kind in "iu" and (np.isin(b, _limits(got)) | (abs(a - b) <= abs(b) * 2**-22)).all():
            return "golden.py may compute integers as floats"
        if got.dtype == bool and len(floats) == 2 and _are_almost_equal(floats[0], floats[1], wrong):
            return "the inputs are almost equal, which IsValueEqual takes for equal"
        if got.dtype.kind in "iu" and index > 0 and np.unique(wide(inputs[0])).size < inputs[0].size:
            return "the input has ties"
        if is_float(got) and (~np.isfinite(a) & _is_half(got) | (abs(a - b) <= _sum_error(got, want, floats))).all():
            return "rounding or overflow along the way may explain it"
        if got.dtype != bool and (len(floats) > 1 or any(map(_is_half, floats))) and _is_near(got, want, inputs, ask):
            return "the inputs' last bits decide it"
    return ""


def doubt_about_variant(
    got: Array, want: Array, inputs: list[Array], ask: Callable[[list[Array]], Array], own_output: Array
) -> str:
    """As `doubt`, with further reasons for a call that the checker made up. `own_output` is that of the test's call."""
    with np.errstate(all="ignore"):
        if got.dtype == np.float64 and not mismatches(got.astype(np.float32), want).any():
            return "either side may compute in float32"
        if is_float(got) and _is_near(got, want, inputs, ask):
            return "the inputs' last bits decide it"
        if got.dtype.kind not in "iu":
            return ""
        if got.dtype == own_output.dtype and np.unique(wide(inputs[0])).size < inputs[0].size:
            return "the output may be an index, and the input has ties"
        with suppress(TypeError, IndexError, RuntimeError):  # the op may take only integers
            if (ask([wide(array) if array.dtype == got.dtype else array for array in inputs]) != want).any():
                return "integers overflow or round"
    return ""


def is_float(array: Array) -> bool:
    return array.dtype.name in _TOLERANCES


def _is_half(array: Array) -> bool:
    return is_float(array) and array.itemsize == 2


def _epsilon(array: Array) -> float:
    return _EPSILONS.get(array.dtype.name, 2**-52)


def wide(array: Array) -> Array:
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def _largest(array: Array) -> float:
    sizes = np.abs(wide(array))
    return float(np.max(sizes, where=np.isfinite(sizes), initial=0))


def _bound(got: Array, want: Array) -> Array:
    """The error allowed in each element: relative, but absolute near zero. Some goldens compute float64 in float32."""
    exact = wide(want)
    tolerance = max(_TOLERANCES.get(array.dtype.name, 0) for array in (got, want))
    if np.array_equal(exact, exact.astype(np.complex64), equal_nan=True):
        tolerance = max(tolerance, _TOLERANCES["float32"] if is_float(got) else 0)
    return np.asarray(tolerance * np.maximum(np.nan_to_num(abs(exact), posinf=0), min(_largest(want), 1)))


def _is_cast_out_of_range(got: Array, source: Array, wrong: Array) -> bool:
    values = wide(source).real[wrong] if source.shape == got.shape else np.zeros(1)
    return bool(((values < np.iinfo(got.dtype).min) | (values > np.iinfo(got.dtype).max)).all())


def _limits(array: Array) -> list[int]:
    return [limit for limit in (np.iinfo(array.dtype).min, np.iinfo(array.dtype).max) if limit != 0]


def _are_almost_equal(x: Array, y: Array, wrong: Array) -> bool:
    try:
        a, b = (np.broadcast_to(wide(array), wrong.shape)[wrong] for array in (x, y))
    except ValueError:
        return False
    return bool(((a != b) & (abs(a - b) <= 2 * _TOLERANCES[x.dtype.name] * abs(a))).all())


def _sum_error(got: Array, want: Array, floats: list[Array]) -> float:
    """The error that a sum over an input may have. A sum kept in half precision can stop growing altogether."""
    terms = max((array.size for array in floats), default=1)
    steps = terms if _is_half(got) else 4 * terms**0.5
    return float(_epsilon(got) * steps * max(map(_largest, [want, *floats])))


def _is_near(got: Array, want: Array, inputs: list[Array], ask: Callable[[list[Array]], Array]) -> bool:
    """Whether moving an input by two units in the last place changes the golden's result by as much as `got` is off."""
    results = [wide(want)]
    for i, array in [(i, array) for i, array in enumerate(inputs) if is_float(array)][:4]:
        # Scaling a whole matrix hides how ill-conditioned it is, so elements also move in different directions.
        for sign in (-1, 1, *np.random.default_rng(0).choice([-1, 1], (4, *array.shape))):
            nudged = (wide(array) * (1 + 2 * sign * _epsilon(array))).astype(array.dtype)
            results.append(wide(ask([*inputs[:i], np.asarray(nudged), *inputs[i + 1 :]])))
    excess = abs(wide(got) - results[0]) - np.max(abs(np.array(results) - results[0]), axis=0)
    return bool(np.all((excess <= _bound(got, want)) | ~mismatches(got, want)))
