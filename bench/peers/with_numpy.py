"""NumPy's forms of each op, and the results that all contenders are held to."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from .cases import HALVES, Invert, Linspace, Repeat, Reshape, Scatter
from .layout import Array
from .problem import Forms, Problem, as_bits, repeat_dims, scatter_indices, scatter_offsets

VERSION = np.__version__
_UFUNCS: dict[str, np.ufunc] = {"add": np.add, "mean": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def set_threads(count: int) -> None:
    """NumPy runs these ops on one thread."""


def to_numpy(result: Array) -> Array:
    return result


def scatter(case: Scatter, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    indices = scatter_indices(case, indices)
    offsets, stride = scatter_offsets(case)

    def flat() -> Array:
        np.copyto(out, data)
        positions = indices if data.ndim == 1 else (indices * stride + offsets).ravel()
        if case.reduction == "none":
            out.ravel()[positions] = updates.ravel()
        else:
            _UFUNCS[case.reduction].at(out.ravel(), positions, updates.ravel())
        if case.reduction == "mean":
            terms = np.bincount(positions, minlength=out.size).reshape(out.shape) + 1
            (np.floor_divide if out.dtype.kind in "iu" else np.divide)(out, terms, out=out, casting="unsafe")
        return out

    def along_axis() -> Array:
        np.copyto(out, data)
        np.put_along_axis(out[reached], indices, updates, case.axis)
        return out

    yield "flat index" if case.reduction == "none" else "ufunc.at", flat
    if case.reduction == "none" and data.ndim > 1:
        reached = tuple(slice(None if i == case.axis % data.ndim else dim) for i, dim in enumerate(indices.shape))
        yield "put_along_axis", along_axis


def repeat(case: Repeat, out: Array, x: Array, counts: Array) -> Forms:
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


def _unravel(case: Reshape, columns: Sequence[Array], out: Array | None = None) -> Array:
    return np.stack(np.unravel_index(np.ravel_multi_index(columns, case.shape), case.resolved_shape()), 1, out=out)


def _divide(case: Reshape, columns: Sequence[Array], out: Array) -> Array:
    flat, dims = columns[0], case.resolved_shape()
    for column, dim in zip(columns[1:], case.shape[1:], strict=True):
        flat = flat * dim + column
    for i in range(len(dims) - 1, 0, -1):
        quotient = flat // dims[i]  # by a scalar, which NumPy vectorizes
        np.subtract(flat, quotient * dims[i], out=out[:, i])
        flat = quotient
    out[:, 0] = flat
    return out


def reshape(case: Reshape, out: Array, indices: Array, *shapes: Array) -> Forms:
    columns = tuple(indices.astype(np.intp, copy=False).T)
    yield "unravel_index", partial(_unravel, case, columns, out)
    yield "floor_divide", partial(_divide, case, columns, out)


def reshape_views(case: Reshape, indices: Array, *shapes: Array) -> Forms:
    """PyTorch has no such op, so its users turn to NumPy, which shares their tensors' memory."""
    columns, shape = tuple(indices.astype(np.intp, copy=False).T), (case.rows, len(case.new_shape))
    yield "unravel_index", partial(_unravel, case, columns)
    yield "floor_divide", lambda: _divide(case, columns, np.empty(shape, case.dtype))
    yield "floor_divide, by columns", lambda: _divide(case, columns, np.empty(shape, case.dtype, order="F"))


def invert(case: Invert, out: Array, x: Array) -> Forms:
    x, positions = x.astype(np.intp, copy=False), np.arange(case.length, dtype=case.dtype)

    def assign() -> Array:
        out[x] = positions
        return out

    yield "index", assign


def linspace(case: Linspace, out: Array, *inputs: Array) -> Forms:
    yield "linspace", lambda: np.linspace(case.start, case.stop, case.length, dtype=out.dtype)


def expected(problem: Problem) -> Array:
    """The op's first form above, but with halves summed in float32."""
    case, inputs = problem.case, problem.inputs
    if isinstance(case, Scatter) and case.dtype in HALVES:
        inputs = [inputs[0].astype(np.float32), inputs[1], inputs[2].astype(np.float32)]
    _, call = next(globals()[case.op](case, np.empty(problem.out.shape, inputs[0].dtype), *inputs))
    result: Array = call()
    return result.view(case.dtype) if isinstance(case, Repeat) else result.astype(case.dtype, copy=False)
