"""NumPy's forms of each op, and the results that all contenders are held to."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from .cases import HALVES, Array, Case
from .problem import Forms, Problem, as_bits, repeat_dims, scatter_indices, scatter_offsets

VERSION = np.__version__
_UFUNCS: dict[str, np.ufunc] = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def set_threads(count: int) -> None:
    """NumPy runs these ops on one thread."""


def _mean(out: Array, data: Array, positions: Array, updates: Array) -> Array:
    wide, divide = (np.int64, np.floor_divide) if out.dtype.kind in "iu" else (np.float64, np.divide)
    sums = data.astype(wide, order="C")
    np.add.at(sums.ravel(), positions, updates.astype(wide).ravel())
    divide(sums, np.bincount(positions, minlength=out.size).reshape(out.shape) + 1, out=out, casting="unsafe")
    return out


def scatter(case: Case, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    indices = scatter_indices(case, indices)
    offsets, stride = scatter_offsets(case, indices)

    def flat() -> Array:
        positions = indices if data.ndim == 1 else (indices * stride + offsets).ravel()
        if case.reduction == "mean":
            return _mean(out, data, positions, updates)
        np.copyto(out, data)
        if case.reduction == "none":
            out.ravel()[positions] = updates.ravel()
        else:
            _UFUNCS[case.reduction].at(out.ravel(), positions, updates.ravel())
        return out

    def along_axis() -> Array:
        np.copyto(out, data)
        np.put_along_axis(out[reached], indices, updates, case.axis)
        return out

    yield "flat index" if case.reduction == "none" else "ufunc.at", flat
    if case.reduction == "none" and data.ndim > 1:
        reached = tuple(slice(None if i == case.axis % data.ndim else dim) for i, dim in enumerate(indices.shape))
        yield "put_along_axis", along_axis


def repeat(case: Case, out: Array, x: Array, counts: Array) -> Forms:
    x, out, counts = as_bits(x), as_bits(out), counts.astype(np.intp)
    yield "repeat", lambda: np.repeat(x, counts, case.axis)
    if case.pattern != "same":
        slices = np.arange(counts.size)
        yield "take", lambda: np.take(x, np.repeat(slices, counts), case.axis, out, mode="clip")
        return
    outer, count, inner = repeat_dims(case)
    source, target = x.reshape(outer, 1, inner), out.reshape(outer, count, inner)

    def broadcast() -> Array:
        np.copyto(target, source)
        return out

    yield "broadcast", broadcast
    if count <= 8:
        yield "concatenate", lambda: np.concatenate([source] * count, axis=1, out=target)


def _unravel(case: Case, columns: Sequence[Array], out: Array) -> Array:
    return np.stack(np.unravel_index(np.ravel_multi_index(columns, case.shape), case.resolved_shape()), 1, out=out)


def _divide(case: Case, columns: Sequence[Array], out: Array) -> Array:
    flat, dims = columns[0], case.resolved_shape()
    for column, dim in zip(columns[1:], case.shape[1:], strict=True):
        flat = flat * dim + column
    for i in range(len(dims) - 1, 0, -1):
        quotient = flat // dims[i]  # by a scalar, which NumPy vectorizes
        np.subtract(flat, quotient * dims[i], out=out[:, i])
        flat = quotient
    out[:, 0] = flat
    return out


def reshape(case: Case, out: Array, indices: Array, *shapes: Array) -> Forms:
    columns = tuple(indices.astype(np.intp, copy=False).T)
    target = partial(np.empty_like, out) if case.on_views else lambda: out
    yield "unravel_index", lambda: _unravel(case, columns, target())
    yield "floor_divide", lambda: _divide(case, columns, target())
    if case.on_views:
        yield "floor_divide, by columns", lambda: _divide(case, columns, np.empty_like(out, order="F"))


def invert(case: Case, out: Array, x: Array) -> Forms:
    x, positions = x.astype(np.intp, copy=False), np.arange(len(out), dtype=case.dtype)

    def assign() -> Array:
        out[x] = positions
        return out

    yield "index", assign


def linspace(case: Case, out: Array, *inputs: Array) -> Forms:
    start, stop, num = (array.item() for array in inputs)
    yield "linspace", lambda: np.linspace(start, stop, num, dtype=out.dtype)
    if case.dtype in ("float32", "float64"):
        positions = np.arange(num, dtype=out.dtype)
        yield (
            "multiply, add",
            lambda: np.add(np.multiply(positions, (stop - start) / (num - 1), out=out), start, out=out),
        )


def _round_to_odd(values: Array) -> Array:
    """float64 as float32, such that rounding on to a half gives the same as rounding to it at once."""
    single = values.astype(np.float32)
    bits = single.view(np.uint32) - (np.abs(single) > np.abs(values))
    result: Array = (bits | (single != values)).view(np.float32)
    return result


def expected(problem: Problem) -> Array:
    """The result of NumPy's first form of the op, but with float16 and bfloat16 reduced in a wider dtype."""
    case, inputs = problem.case, problem.inputs
    widens = case.op == "scatter" and case.dtype in HALVES
    if widens:
        wide = np.float64 if case.reduction == "mean" else np.float32
        inputs = [inputs[0].astype(wide), inputs[1], inputs[2].astype(wide)]
    _, call = next(globals()[case.op](case, np.empty(problem.out.shape, inputs[0].dtype), *inputs))
    result: Array = _round_to_odd(call()) if widens else call()
    return result.view(case.dtype) if case.op == "repeat" else result.astype(case.dtype, copy=False)
