"""TensorFlow's forms of each op."""

from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from .cases import Invert, Linspace, Repeat, Reshape, Scatter
from .layout import Array
from .problem import Forms, repeat_dims, scatter_indices, scatter_offsets

VERSION = tf.__version__
_SCATTERS = {"none": "Update", "add": "Add", "min": "Min", "max": "Max"}


def set_threads(count: int) -> None:
    tf.config.threading.set_intra_op_parallelism_threads(count)
    tf.config.threading.set_inter_op_parallelism_threads(1)


def to_numpy(result: Any) -> Array:
    return np.asarray(result)


def scatter(case: Scatter, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    if case.reduction not in _SCATTERS:
        return
    name = f"TensorScatter{_SCATTERS[case.reduction]}"
    op = partial(getattr(tf.raw_ops, name), tensor=tf.constant(data.ravel()), updates=tf.constant(updates.ravel()))
    indices = scatter_indices(case, indices, "int32")
    if data.ndim == 1:
        yield name, partial(op, indices=tf.constant(indices[:, None]))
        return
    index = tf.constant(indices)
    offsets, stride = (tf.constant(np.asarray(part, np.int32)) for part in scatter_offsets(case))
    yield name, lambda: op(indices=tf.reshape(index * stride + offsets, (-1, 1)))


def repeat(case: Repeat, out: Array, x: Array, counts: Array) -> Forms:
    if case.pattern != "same":
        yield "repeat", partial(tf.repeat, tf.constant(x), tf.constant(counts), case.axis)
        return
    outer, count, inner = repeat_dims(case)
    source = tf.constant(x.reshape(outer, 1, inner))
    yield "BroadcastTo", partial(tf.raw_ops.BroadcastTo, input=source, shape=tf.constant([outer, count, inner]))
    yield "Tile", partial(tf.raw_ops.Tile, input=source, multiples=tf.constant([1, count, 1]))
    if count <= 8:
        yield "ConcatV2", partial(tf.raw_ops.ConcatV2, values=[source] * count, axis=tf.constant(1))


def reshape(case: Reshape, out: Array, *inputs: Array) -> Forms:
    indices, shape, new_shape = (tf.constant(array.astype(np.int64, copy=False)) for array in inputs)
    yield (
        "SparseReshape",
        lambda: tf.raw_ops.SparseReshape(input_indices=indices, input_shape=shape, new_shape=new_shape)[0],
    )


def invert(case: Invert, out: Array, x: Array) -> Forms:
    yield "InvertPermutation", partial(tf.raw_ops.InvertPermutation, x=tf.constant(x))


def linspace(case: Linspace, out: Array, *inputs: Array) -> Forms:
    if case.dtype in ("float32", "float64"):
        start, stop, num = map(tf.constant, inputs)
        yield "LinSpace", partial(tf.raw_ops.LinSpace, start=start, stop=stop, num=num)
        return
    # The kernel has no other dtype.
    wide = tf.float64 if out.dtype.kind in "iu" else tf.float32
    start, stop, num = tf.constant(case.start, wide), tf.constant(case.stop, wide), tf.constant(case.length)
    yield "LinSpace, Cast", lambda: tf.cast(tf.raw_ops.LinSpace(start=start, stop=stop, num=num), case.dtype)
