"""Random cases. A name such as scatter/1-17, the 17th scatter of seed 1, is all that is needed to draw one again."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np

from .cases import HALVES, Case, Invert, Linspace, Reduction, Repeat, Reshape, Scatter, on_views
from .layout import DENSE, Layout, Shape

MIN_ELEMENTS = 10**4
MAX_ELEMENTS = 10**8
_MAX_BYTES = 2 * 10**9  # the peers keep several copies of each tensor

_INDEX_DTYPES = ("int64", "int64", "int32")
_NARROW_DTYPES = ("uint8", "int8", "uint16", "int16")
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


def _scatter(rng: Random, elements: int) -> Scatter:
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
    pattern, index_dtype = rng.choice(patterns), rng.choice(_INDEX_DTYPES)
    if reduction == "add" and dtype in _REAL_DTYPES and rng.random() < 0.4:
        reduction = "mean"
    lowest = -shape[axis] if pattern == "negative" else 0
    narrow = [name for name in _NARROW_DTYPES if np.iinfo(name).min <= lowest and shape[axis] <= np.iinfo(name).max + 1]
    if narrow and rng.random() < 0.2:
        index_dtype = rng.choice(narrow)
    return Scatter(tuple(shape), tuple(index_shape), axis, pattern, reduction, dtype, index_dtype)


def _repeat(rng: Random, elements: int) -> Repeat:
    count = rng.choice((2, 3, rng.randint(4, 9), _log_uniform(rng, 10, 64), _log_uniform(rng, 64, 2000)))
    pattern = rng.choice(("same", "same", "same", "uniform", "uniform", "skewed", "equal"))
    shape = _shape(rng, max(round(elements / Repeat.mean_count(count, pattern)), 2))
    return Repeat(shape, rng.randrange(len(shape)), count, pattern, rng.choice(_DTYPES), rng.choice(_INDEX_DTYPES))


def _reshape(rng: Random, elements: int) -> Reshape:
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


def _invert(rng: Random, elements: int) -> Invert:
    pattern = rng.choice(("random", "random", "random", "identity", "reversed", "local", "blocks", "transposed"))
    return Invert(elements, rng.choice(("int32", "int64")), pattern)


def _linspace(rng: Random, elements: int) -> Linspace:
    dtype = rng.choice(_REAL_DTYPES)
    if np.dtype(dtype).kind in "iu":
        low, high = max(np.iinfo(dtype).min // 2, -(2**40)), min(np.iinfo(dtype).max // 2, 2**40)
        return Linspace(elements, dtype, rng.randint(low, high), rng.randint(low, high))
    return Linspace(elements, dtype, rng.randint(-100, 100) / 4, rng.randint(-100, 100) / 4)


def _strided(rng: Random, shape: Shape) -> Layout:
    """A crop, a step or a transpose."""
    dims = [i for i, dim in enumerate(shape) if dim > 1] or [0]
    kind = rng.choice(("crop", "crop", "step", "transpose", "transpose") if len(dims) > 1 else ("step",))
    if kind == "crop":  # a crop of the first dim would be dense
        cut = rng.choice(dims[1:])
        longer = rng.choice((shape[cut] + 1, 2 * shape[cut], rng.randint(shape[cut] + 1, 3 * shape[cut])))
        return Layout(within=(*shape[:cut], longer, *shape[cut + 1 :]))
    if kind == "step":
        stepped = rng.choice(dims)
        return Layout(step=tuple(rng.choice((2, 2, 3)) if i == stepped else 1 for i in range(len(shape))))
    first, second = rng.sample(dims, 2)
    return Layout(order=tuple({first: second, second: first}.get(i, i) for i in range(len(shape))))


def _expanded(shape: Shape, dims: Sequence[int]) -> Layout:
    return Layout(expand=tuple(i for i in dims if shape[i] > 1))


def _scatter_view(rng: Random, elements: int) -> Scatter:
    case = _scatter(rng, elements)
    shape, index_shape, every_dim = case.shape, case.index_shape, range(len(case.shape))
    one_lane = _expanded(index_shape, [i for i in every_dim if i != case.axis])
    lane_per_batch = _expanded(index_shape, every_dim[case.axis + 1 :])
    # In place, a round's calls build on each other, so a product or a crowded float16 sum would overflow.
    overflows = case.reduction == "mul" or (case.reduction, case.dtype) == ("add", "float16")
    in_place = rng.random() < 0.3 and (not overflows or (case.reduction, case.pattern) == ("add", "distinct"))
    data = rng.choices((DENSE, _strided(rng, shape), _expanded(shape, every_dim)), (14, 5, 0 if in_place else 1))
    indices = rng.choices((one_lane, lane_per_batch, _strided(rng, index_shape), DENSE), (9, 3, 3, 5))
    updates = rng.choices((DENSE, _strided(rng, index_shape), _expanded(index_shape, every_dim)), (12, 5, 3))
    case = dataclasses.replace(
        case, layout=data[0], index_layout=indices[0], updates_layout=updates[0], in_place=in_place
    )
    return case if on_views(case) else _scatter_view(rng, elements)


def _repeat_view(rng: Random, elements: int) -> Repeat:
    case = _repeat(rng, elements)
    expanded = _expanded(case.shape, [rng.randrange(len(case.shape))])
    layout = expanded if expanded != DENSE and rng.random() < 0.15 else _strided(rng, case.shape)
    return dataclasses.replace(case, layout=layout)


def _reshape_view(rng: Random, elements: int) -> Reshape:
    case = _reshape(rng, elements)
    return dataclasses.replace(case, layout=_strided(rng, (case.rows, len(case.shape))))


def _invert_view(rng: Random, elements: int) -> Invert:
    return dataclasses.replace(_invert(rng, elements), layout=_strided(rng, (elements,)))


KINDS: dict[str, Callable[[Random, int], Case]] = {
    "scatter": _scatter,
    "repeat": _repeat,
    "reshape": _reshape,
    "invert": _invert,
    "linspace": _linspace,
    "scatter-view": _scatter_view,
    "repeat-view": _repeat_view,
    "reshape-view": _reshape_view,
    "invert-view": _invert_view,
}


def draw(name: str) -> Case:
    rng = Random(name)
    return KINDS[name.partition("/")[0]](rng, _log_uniform(rng, MIN_ELEMENTS, MAX_ELEMENTS))


def names(kind: str, seed: int, sizes: Sequence[float]) -> Iterator[str]:
    """The cases of this seed whose largest tensor has between sizes[0] and sizes[1] elements."""
    for number in range(1, 100_000):
        name = f"{kind}/{seed}-{number}"
        elements, total_bytes = draw(name).footprint()
        if sizes[0] <= elements <= sizes[1] and total_bytes <= _MAX_BYTES:
            yield name
