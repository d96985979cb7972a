"""Random cases. A name such as scatter/1-17, the 17th scatter of seed 1, is all that is needed to draw one again."""

import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from .cases import HALVES, Case, Invert, Linspace, Reduction, Repeat, Reshape, Scatter
from .layout import Shape

MIN_ELEMENTS = 10**4
MAX_ELEMENTS = 10**8
_MAX_BYTES = 2 * 10**9  # the peers keep several copies of each tensor

_INDEX_DTYPES = ("int64", "int64", "int32")
_REAL_DTYPES = ("uint8", "int8", "int16", *HALVES, "int32", "float32", "float32", "float32", "int64", "float64")
_DTYPES = (*_REAL_DTYPES, "bool", "complex64", "complex128")
_REDUCTIONS: tuple[Reduction, ...] = ("none", "none", "add", "add", "mul", "min", "max")


def _log_uniform(rng: Random, low: float, high: float) -> int:
    return round(low * math.pow(high / low, rng.random()))


def _shape(rng: Random, elements: int) -> Shape:
    """Mixes narrow, odd and power-of-two dims."""
    dims: list[int] = []
    for others in range(rng.choice((1, 2, 2, 2, 3, 3, 4, 5, 6)) - 1, 0, -1):
        dim = _log_uniform(rng, 2, max(elements ** (2 / (others + 2)), 2))
        dim = rng.choice((dim, dim | 1, 1 << dim.bit_length() - 1, rng.choice((1, 2, 3, 4, 5, 7, 8, 12, 17))))
        dims.append(dim)
        elements = max(elements // dim, 1)
    dims.append(elements)
    rng.shuffle(dims)
    return tuple(dims)


def _scatter(rng: Random, elements: int) -> Case:
    larger = _shape(rng, elements)
    axis = rng.randrange(len(larger))
    shorter = max(larger[axis] // rng.choice((1, 2, 4, _log_uniform(rng, 2, 200))), 1)
    patterns = ["uniform", "uniform", "sorted", "skewed", "negative"]
    if math.prod(larger[axis + 1 :]) > 1:
        patterns += ["row-constant", "row-constant", "sorted-row-constant"]
    shape, index_shape = list(larger), list(larger)
    if rng.random() < 0.6:
        index_shape[axis] = shorter
        patterns += ["distinct", "distinct", "windows"]
    else:
        shape[axis] = shorter
    other = rng.randrange(len(larger))
    if other != axis and rng.random() < 0.2:
        index_shape[other] = rng.randint((larger[other] + 1) // 2, larger[other])
    reduction = rng.choice(_REDUCTIONS)
    dtype = rng.choice(_REAL_DTYPES if reduction in ("min", "max") else _DTYPES)
    pattern = rng.choice(patterns)
    return Scatter(tuple(shape), tuple(index_shape), axis, pattern, reduction, dtype, rng.choice(_INDEX_DTYPES))


def _repeat(rng: Random, elements: int) -> Case:
    count = rng.choice((2, 3, rng.randint(4, 9), _log_uniform(rng, 10, 64), _log_uniform(rng, 64, 2000)))
    pattern = rng.choice(("same", "same", "same", "uniform", "uniform", "skewed", "equal"))
    shape = _shape(rng, max(round(elements / Repeat.mean_count(count, pattern)), 2))
    return Repeat(shape, rng.randrange(len(shape)), count, pattern, rng.choice(_DTYPES), rng.choice(_INDEX_DTYPES))


def _reshape(rng: Random, elements: int) -> Case:
    dtype = rng.choice(_INDEX_DTYPES)
    largest = 2 ** (rng.uniform(16, 30 if dtype == "int32" else 62) / 6)
    factors = [_log_uniform(rng, max(largest / 4, 2), largest) for _ in range(6)]

    def group() -> Shape:
        if rng.random() < 0.5:  # otherwise the two shapes may share dims
            rng.shuffle(factors)
        cuts = [0, *sorted(rng.sample(range(1, 6), rng.choice((0, 1, 1, 1, 2, 2, 3, 4, 5)))), 6]
        return tuple(math.prod(factors[begin:end]) for begin, end in itertools.pairwise(cuts))

    shape = new_shape = group()
    while new_shape == shape:  # TensorFlow would hand back its input, unchecked
        new_shape = group()
    return Reshape(
        elements // max(len(shape), len(new_shape)), shape, new_shape, rng.choice(("sorted", "uniform")), dtype
    )


def _invert(rng: Random, elements: int) -> Case:
    pattern = rng.choice(("random", "random", "random", "identity", "reversed", "local", "blocks", "transposed"))
    return Invert(elements, rng.choice(("int32", "int64")), pattern)


def _linspace(rng: Random, elements: int) -> Case:
    dtype = rng.choice(_REAL_DTYPES)
    if np.dtype(dtype).kind in "iu":
        low, high = max(np.iinfo(dtype).min // 2, -(2**40)), min(np.iinfo(dtype).max // 2, 2**40)
        return Linspace(elements, dtype, rng.randint(low, high), rng.randint(low, high))
    return Linspace(elements, dtype, rng.randint(-100, 100) / 4, rng.randint(-100, 100) / 4)


_DRAWS = {"scatter": _scatter, "repeat": _repeat, "reshape": _reshape, "invert": _invert, "linspace": _linspace}


def draw(name: str) -> Case:
    rng = Random(name)
    return _DRAWS[name.partition("/")[0]](rng, _log_uniform(rng, MIN_ELEMENTS, MAX_ELEMENTS))


def names(op: str, seed: int, sizes: Sequence[float]) -> Iterator[str]:
    """The cases of this seed whose largest tensor has between sizes[0] and sizes[1] elements."""
    for number in range(1, 100_000):
        name = f"{op}/{seed}-{number}"
        elements, total_bytes = draw(name).footprint()
        if sizes[0] <= elements <= sizes[1] and total_bytes <= _MAX_BYTES:
            yield name
