"""JAX's forms of each op, under jit and with int32 indices.

JAX has no views. It gets dense copies of what is stored, made before the clock starts, and expands them under jit.
"""

import math
import os
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .cases import Array, Case
from .problem import Forms, scatter_indices, unexpanded

VERSION = jax.__version__
_METHODS = {"none": "set", "add": "add", "mean": "add", "mul": "multiply", "min": "min", "max": "max"}

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_cpu_enable_async_dispatch", False)  # handing a call to another thread would only add to its time


def set_threads(count: int) -> None:
    os.environ["PJRT_NPROC"] = str(count)  # the first array made reads it


def _jit(function: Callable[..., Any], *arrays: Array, in_place: bool = False) -> Callable[[], Any]:
    """In place, each call donates the result of the one before as its first argument."""
    shapes, arguments = [array.shape for array in arrays], [jnp.array(unexpanded(array).copy()) for array in arrays]
    compiled = jax.jit(
        lambda *stored: function(*map(jnp.broadcast_to, stored, shapes)), donate_argnums=(0,) if in_place else ()
    )

    def call() -> Any:
        result = compiled(*arguments).block_until_ready()
        if in_place:
            arguments[0] = result
        return result

    return call


def scatter(case: Case, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    axis, indices = case.axis % data.ndim, scatter_indices(case, indices, "int32")
    hints = {"mode": "promise_in_bounds", "unique_indices": case.pattern in ("distinct", "windows")}

    def apply(x: Any, where: Any, source: Any) -> Any:
        result = getattr(x.at[where], _METHODS[case.reduction])(source, **hints)
        if case.reduction != "mean":
            return result
        terms = jnp.ones(x.shape, np.int32).at[where].add(1, **hints)
        return (result // terms if out.dtype.kind in "iu" else result / terms).astype(x.dtype)

    def coordinates(index: Any) -> tuple[Any, ...]:
        grids = jnp.indices(index.shape, np.int32, sparse=True)
        return (*grids[:axis], index, *grids[axis + 1 :])

    def by_cells(x: Any, index: Any, source: Any) -> Any:
        return apply(x, coordinates(index), source)

    def by_positions(x: Any, index: Any, source: Any) -> Any:
        positions = sum(grid * math.prod(x.shape[dim + 1 :]) for dim, grid in enumerate(coordinates(index)))
        return apply(x.ravel(), positions, source).reshape(x.shape)

    def by_slices(x: Any, vector: Any, source: Any) -> Any:
        return apply(x, (*[slice(None)] * axis, vector), source)

    others = [dim for dim in range(data.ndim) if dim != axis]
    if all(unexpanded(indices).shape[dim] == 1 and indices.shape[dim] == data.shape[dim] for dim in others):
        vector = indices[tuple(slice(None) if dim == axis else 0 for dim in range(data.ndim))]
        yield "at[slices]", _jit(by_slices, data, vector, updates, in_place=case.in_place)
    else:
        yield "at[cells]", _jit(by_cells, data, indices, updates, in_place=case.in_place)
        yield "at[flat]", _jit(by_positions, data, indices, updates, in_place=case.in_place)


def repeat(case: Case, out: Array, x: Array, counts: Array) -> Forms:
    axis, length = case.axis, out.shape[case.axis]
    if case.pattern == "same":
        yield "repeat", _jit(lambda x: jnp.repeat(x, case.count, axis), x)
    else:
        yield "repeat", _jit(lambda x, n: jnp.repeat(x, n, axis, total_repeat_length=length), x, counts.astype("int32"))


def reshape(case: Case, out: Array, indices: Array, *shapes: Array) -> Forms:
    # Unsigned division needs no correction for the sign.
    unsigned = np.uint32 if math.prod(case.shape) < 2**32 else np.uint64

    def divide(rows: Any) -> Any:
        flat, columns = rows[:, 0].astype(unsigned), []
        for i, dim in enumerate(case.shape[1:], 1):
            flat = flat * unsigned(dim) + rows[:, i].astype(unsigned)
        for dim in case.resolved_shape()[:0:-1]:
            columns.append(flat % unsigned(dim))
            flat //= unsigned(dim)
        return jnp.stack([flat, *reversed(columns)], 1).astype(out.dtype)

    yield "divide", _jit(divide, indices)


def invert(case: Case, out: Array, x: Array) -> Forms:
    def assign(index: Any) -> Any:
        positions = jnp.arange(len(out), dtype=out.dtype)
        return jnp.empty_like(positions).at[index].set(positions, mode="promise_in_bounds", unique_indices=True)

    yield "at", _jit(assign, x.astype(np.int32))


def linspace(case: Case, out: Array, *inputs: Array) -> Forms:
    real = np.float64 if case.dtype == "float64" or out.dtype.kind in "iu" else np.float32
    ends, length = [end.astype(real) for end in inputs[:2]], len(out)

    def ramp(start: Any, stop: Any) -> Any:
        return (start + (stop - start) / (length - 1) * jnp.arange(length, dtype=np.int32)).astype(out.dtype)

    yield "linspace", _jit(lambda start, stop: jnp.linspace(start, stop, length, dtype=out.dtype), *ends)
    yield "arange", _jit(ramp, *ends)
