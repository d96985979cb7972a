"""The loops that a skilled user would write in Numba: checked, in order, and threaded where no two threads meet.

Each loop is compiled for its case, so its sizes and strides are constants. It takes its arrays as flat memory, does
part `part` of `parts` of the work, and returns how many bad values it saw.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np

from . import numba_halves
from .cases import HALVES, Array, Case
from .problem import Forms, as_bits

VERSION = numba.__version__
_compile: Callable[[Callable[..., Any]], Any] = numba.njit(error_model="numpy")
_COMBINE = {
    "none": lambda cell, update: update,
    "add": lambda cell, update: cell + update,
    "mul": lambda cell, update: cell * update,
    "min": lambda cell, update: min(cell, update),
    "max": lambda cell, update: max(cell, update),
}


def set_threads(count: int) -> None:
    numba.set_num_threads(min(count, numba.config.NUMBA_NUM_THREADS))


@_compile
def _share(size: int, part: int, parts: int, is_split: bool) -> tuple[int, int]:
    return (size * part // parts, size * (part + 1) // parts) if is_split else (0, size)


@_compile
def _at(strides: tuple[int, ...], i: int, j: int, k: int) -> np.uint64:
    """An unsigned position spares Numba's test for a negative one, which keeps loops from using vectors."""
    return np.uint64(i * strides[0] + j * strides[1] + k * strides[2])


def _flat(array: Array) -> Array:
    """The memory from the array's first element to its last."""
    span = 1 + sum((dim - 1) * step for dim, step in zip(array.shape, array.strides, strict=True)) // array.itemsize
    return np.lib.stride_tricks.as_strided(array, (span,), (array.itemsize,))


def _strides(array: Array, *shape: int) -> tuple[int, ...]:
    """The array's strides in elements, once it has this shape. Raises ValueError if no view of it has."""
    return tuple(step // array.itemsize for step in np.reshape(array, shape, copy=False).strides)


def _form(case: Case, loop: Any, split: str, inputs: list[Array], out: Array) -> Forms:
    """The loop on one thread or, if `split` names what the threads share out, on all of them."""

    def on_threads(parts: int, arrays: tuple[Array, ...]) -> int:
        bad = 0
        for part in numba.prange(parts):
            bad += loop(np.int64(part), parts, arrays)
        return bad

    threads = numba.get_num_threads()
    run = partial(numba.njit(parallel=True)(on_threads), threads) if split else partial(loop, 0, 1)
    flat_inputs, flat_out, fresh = tuple(map(_flat, inputs)), _flat(out), case.on_views and not case.in_place

    def call() -> Array:
        result = np.empty_like(flat_out) if fresh else flat_out
        if run((*flat_inputs, result)):
            raise ValueError("a value is out of range")
        return result

    if threads > 1 or not split:
        yield f"threads by {split}" if split else "one thread", call


def _combiner(case: Case) -> Any:
    combine = _compile(_COMBINE[case.reduction])
    if case.dtype not in HALVES or case.reduction == "none":
        return combine
    widen, narrow = numba_halves.CONVERSIONS[case.dtype]
    return _compile(lambda cell, update: narrow(combine(widen(cell), widen(update))))


def scatter(case: Case, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    axis = case.axis % data.ndim
    planes, length, columns = math.prod(data.shape[:axis]), data.shape[axis], math.prod(data.shape[axis + 1 :])
    rows, in_place = indices.shape[axis], case.in_place
    if case.reduction not in _COMBINE:
        return
    if case.dtype in HALVES:
        out, data, updates = map(as_bits, (out, data, updates))
    try:
        out_strides, data_strides = (_strides(array, planes, length, columns) for array in (out, data))
        index_strides, update_strides = (_strides(array, planes, rows, columns) for array in (indices, updates))
    except ValueError:
        return
    index_per_row, combine = columns == 1 or index_strides[2] == 0, _combiner(case)
    wrap = length if case.pattern == "negative" else 0

    def make_loop(by_planes: bool, by_rows: bool, by_columns: bool) -> Any:
        def loop(part: int, parts: int, arrays: tuple[Array, ...]) -> int:
            x, index, source, y = arrays
            low, high = _share(length, part, parts, by_rows)
            first, last = _share(columns, part, parts, by_columns)
            first_plane, last_plane = _share(planes, part, parts, by_planes)
            bad = 0
            for plane in range(first_plane, last_plane):
                for i in range(low, low if in_place else high):
                    for j in range(first, last):
                        y[_at(out_strides, plane, i, j)] = x[_at(data_strides, plane, i, j)]
                for i in range(rows):
                    # One index sends a whole row, or else each column has its own.
                    for start in range(first, first + 1 if index_per_row else last):
                        row = np.int64(index[_at(index_strides, plane, i, start)])
                        row += (row >> 63) & wrap
                        if np.uint64(row - low) >= np.uint64(high - low):
                            bad += int(row < 0 or row >= length)
                            continue
                        for j in range(start, last if index_per_row else start + 1):
                            cell = _at(out_strides, plane, row, j)
                            y[cell] = combine(y[cell], source[_at(update_strides, plane, i, j)])
            return bad

        return _compile(loop)

    splits = ["planes"] if planes > 1 else ["rows", "columns"] if columns >= 32 else ["rows"]
    for split in ["", *splits]:
        loop = make_loop(split == "planes", split == "rows", split == "columns")
        yield from _form(case, loop, split, [data, indices, updates], out)
    if data.ndim == 1 and case.reduction == "add" and np.dtype(case.dtype).kind in "iu":
        yield from _sum_in_copies(case, out, data, indices, updates)


def _sum_in_copies(case: Case, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    """A sum of integers is the same in any order, so each thread can add its share into a copy of its own."""
    length, count, (index_step,), (update_step,) = len(data), len(indices), _strides(indices, -1), _strides(updates, -1)
    wrap = length if case.pattern == "negative" else 0

    @_compile
    def loop(part: int, parts: int, arrays: tuple[Array, ...]) -> int:
        index, source, copies = arrays
        first, last = _share(count, part, parts, True)
        copy = copies[part * length : (part + 1) * length]
        copy[:] = 0
        for i in range(first, last):
            row = np.int64(index[np.uint64(i * index_step)])
            cell = np.uint64(row + ((row >> 63) & wrap))
            if cell >= np.uint64(length):
                return 1
            copy[cell] += source[np.uint64(i * update_step)]
        return 0

    def add_up(fill: Callable[[], Array]) -> Array:
        total = fill().reshape(-1, length).sum(0, data.dtype)
        result: Array = np.add(data, total, out=out if case.in_place or not case.on_views else None)
        return result

    for name, fill in _form(
        case, loop, "updates", [indices, updates], np.empty(numba.get_num_threads() * length, data.dtype)
    ):
        yield name, partial(add_up, fill)


def repeat(case: Case, out: Array, x: Array, counts: Array) -> Forms:
    axis = case.axis % x.ndim
    planes, length, inner = math.prod(x.shape[:axis]), x.shape[axis], math.prod(x.shape[axis + 1 :])
    # A slice is one run of elements or, if its dims cannot be merged, several.
    run = inner if x.flags.c_contiguous or axis == x.ndim - 1 else x.shape[-1]
    try:
        *strides, step = _strides(x, planes, length, inner // run, run)
    except ValueError:
        return
    x_strides, total, same, same_count = tuple(strides), out.shape[axis], case.pattern == "same", case.count
    by_planes = planes >= 8

    @_compile
    def loop(part: int, parts: int, arrays: tuple[Array, ...]) -> int:
        source, repeats, y = arrays
        first_plane, last_plane = _share(planes, part, parts, by_planes)
        first, last = _share(length, part, parts, not by_planes)
        skipped = first * same_count if same else repeats[:first].sum()
        for plane in range(first_plane, last_plane):
            row = skipped
            for i in range(first, last):
                count = same_count if same else repeats[np.uint64(i)]
                if not same and (count < 0 or row < 0 or row + count > total):
                    return 1
                for copy in range(count):
                    for k in range(inner // run):
                        start = np.int64(_at(x_strides, plane, i, k))
                        to = (plane * total + row + copy) * inner + k * run
                        for j in range(run):
                            y[np.uint64(to + j)] = source[np.uint64(start + j * step)]
                row += count
        return 0

    for split in ("", "planes" if by_planes else "slices"):
        yield from _form(case, loop, split, [as_bits(x), counts], as_bits(out))


def reshape(case: Case, out: Array, indices: Array, *shapes: Array) -> Forms:
    shape, new_shape = tuple(map(np.uint64, case.shape)), tuple(map(np.uint64, case.resolved_shape()))
    rows, strides = len(indices), (*_strides(indices, *indices.shape), 0)

    @_compile
    def loop(part: int, parts: int, arrays: tuple[Array, ...]) -> int:
        x, y = arrays
        first, last = _share(rows, part, parts, True)
        bad = 0
        for row in range(first, last):
            flat = np.uint64(0)
            for dim in range(len(shape)):
                coordinate = np.uint64(x[_at(strides, row, dim, 0)])
                bad += int(coordinate >= shape[dim])
                flat = flat * shape[dim] + coordinate
            for dim in range(len(new_shape) - 1, 0, -1):
                y[np.uint64(row * len(new_shape) + dim)] = flat % new_shape[dim]
                flat //= new_shape[dim]
            y[np.uint64(row * len(new_shape))] = flat
        return bad

    for split in ("", "rows"):
        yield from _form(case, loop, split, [indices], out)


def invert(case: Case, out: Array, permutation: Array) -> Forms:
    """Like the other peers, it does not look for a repeated value."""
    length, (step,) = len(out), _strides(permutation, -1)

    @_compile
    def loop(part: int, parts: int, arrays: tuple[Array, ...]) -> int:
        x, y = arrays
        first, last = _share(length, part, parts, True)
        for i in range(first, last):
            value = np.uint64(x[np.uint64(i * step)])
            if value >= np.uint64(length):
                return 1
            y[value] = i
        return 0

    for split in ("", "values"):
        yield from _form(case, loop, split, [permutation], out)


def linspace(case: Case, out: Array, *inputs: Array) -> Forms:
    length, real = len(out), np.float32 if case.dtype in ("float32", *HALVES) else np.float64
    narrow = numba_halves.CONVERSIONS[case.dtype][1] if case.dtype in HALVES else _compile(lambda value: value)

    @_compile
    def loop(part: int, parts: int, arrays: tuple[Array, ...]) -> int:
        ends, y = arrays
        first, last = _share(length, part, parts, True)
        start, step = ends[0], (ends[1] - ends[0]) / real(length - 1)
        for i in range(first, last):
            y[np.uint64(i)] = narrow(start + step * real(np.int32(i)))  # AVX2 converts int32 to floats, but not int64
        return 0

    for split in ("", "values"):
        yield from _form(case, loop, split, [np.array(inputs[:2], real)], as_bits(out) if case.dtype in HALVES else out)
