"""Whether a variant may have left an op's domain. Outside it, a sound kernel need not agree with its golden."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from .tolerance import Array, is_float, mismatches, wide


def doubt(own_inputs: list[Array], inputs: list[Array], want: Array, ask: Callable[[list[Array]], Array]) -> str:
    """What the test's `own_inputs` have that the op may need and a variant's `inputs` lack, or "".

    The golden gives `want` for the variant, and `ask` gives its result for other inputs.
    """

    def is_unmoved(i: int, values: Array) -> bool:
        with suppress(Exception):  # a golden that refuses the values does read them
            return not mismatches(want, ask([*inputs[:i], values.astype(inputs[i].dtype), *inputs[i + 1 :]])).any()
        return False

    for i, (own, fresh) in enumerate(zip(own_inputs, inputs, strict=True)):
        if own.size < 2 or np.array_equal(own, fresh):
            continue
        for words, holds in _TRAITS.items():
            if holds(own) and not holds(fresh):
                return f"in the test, input {i} {words}"
        if not _is_whole(own) or _is_whole(fresh):
            continue
        # The first input is likely to be data, which tests keep whole only for ease.
        if i > 0 or any(is_unmoved(i, to_whole(wide(fresh))) for to_whole in (np.trunc, np.floor, np.rint)):
            return f"in the test, input {i} holds whole numbers"
    # A gradient may be given both a function's argument and its result, of which each side reads only one.
    for i, array in enumerate(inputs):
        if len(inputs) > 1 and is_float(array) and array.size > 1 and not np.array_equal(array, own_inputs[i]):
            far = 2 * abs(wide(array)).max() + 1
            if all(is_unmoved(i, wide(array) + shift) for shift in (-far, far)):
                return f"golden.py does not read input {i}, which may have to follow from another"
    return ""


def _is_whole(array: Array) -> bool:
    return bool((wide(array) == np.rint(wide(array))).all())


def _sums_to_one(array: Array, power: int) -> bool:
    terms = wide(array) ** power
    sums = (np.asarray(terms.sum(axis)) for axis in (None, *range(array.ndim)))
    return is_float(array) and any(not mismatches(it.astype(array.dtype), np.ones_like(it)).any() for it in sums)


def _is_square(array: Array) -> bool:
    return array.ndim > 1 and array.shape[-1] == array.shape[-2] > 1


_TRAITS: dict[str, Callable[[Array], bool]] = {
    "holds only 0 and 1": lambda x: bool(np.isin(wide(x), (0, 1)).all()),
    "sums to 1": lambda x: _sums_to_one(x, 1),
    "holds vectors of length 1": lambda x: _sums_to_one(x, 2),
    "is symmetric": lambda x: _is_square(x) and np.array_equal(x, x.swapaxes(-1, -2)),
    "is triangular": lambda x: _is_square(x) and not (np.triu(wide(x), 1).any() and np.tril(wide(x), -1).any()),
}
