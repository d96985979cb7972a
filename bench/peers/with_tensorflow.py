"""TensorFlow's forms of each op."""

from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from .cases import Array, Case
from .problem import Forms, repeat_dims, scatter_indices, scatter_offsets

VERSION = tf.__version__
_SCATTERS = {"none": "Update", "add": "Add", "min": "Min", "max": "Max"}


def set_threads(count: int) -> None:
    tf.config.threading.set_intra_op_parallelism_threads(count)
    tf.config.threading.set_inter_op_parallelism_threads(1)


def scatter(case: Case, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    if case.reduction not in _SCATTERS:
        return
    name = f"TensorScatter{_SCATTERS[case.reduction]}"
    tensor, source = tf.constant(data.ravel()), tf.constant(updates.ravel())
    index = tf.constant(scatter_indices(case, indices, "int32"))
    offsets, stride = (tf.constant(np.asarray(part, np.int32)) for part in scatter_offsets(case, indices))
    column, size = tf.reshape(index, (-1, 1)), tf.constant(data.size)

    def positions() -> Any:
        return column if data.ndim == 1 else tf.reshape(index * stride + offsets, (-1, 1))

    yield name, lambda: getattr(tf.raw_ops, name)(tensor=tensor, indices=positions(), updates=source)
    if case.reduction == "add":
        terms = source[:, None]
        yield "UnsortedSegmentSum", lambda: tensor + tf.math.unsorted_segment_sum(terms, positions(), size)


def repeat(case: Case, out: Array, x: Array, counts: Array) -> Forms:
    if case.pattern != "same":
        yield "repeat", partial(tf.repeat, tf.constant(x), tf.constant(counts.astype(np.int32)), case.axis)
        return
    outer, count, inner = repeat_dims(case)
    source = tf.constant(x.reshape(outer, 1, inner))
    yield "BroadcastTo", partial(tf.raw_ops.BroadcastTo, input=source, shape=tf.constant([outer, count, inner]))
    yield "Tile", partial(tf.raw_ops.Tile, input=source, multiples=tf.constant([1, count, 1]))
    if count <= 8:
        yield "ConcatV2", partial(tf.raw_ops.ConcatV2, values=[source] * count, axis=tf.constant(1))


def reshape(case: Case, out: Array, *inputs: Array) -> Forms:
    indices, shape, new_shape = (tf.constant(array.astype(np.int64, copy=False)) for array in inputs)
    yield (
        "SparseReshape",
        lambda: tf.raw_ops.SparseReshape(input_indices=indices, input_shape=shape, new_shape=new_shape)[0],
    )


def invert(case: Case, out: Array, x: Array) -> Forms:
    yield "InvertPermutation", partial(tf.raw_ops.InvertPermutation, x=tf.constant(x))


def linspace(case: Case, out: Array, *inputs: Array) -> Forms:
    # The kernel has only float32 and float64. It counts in the dtype of `num`, and is faster with int32.
    wide = "float64" if case.dtype == "float64" or out.dtype.kind in "iu" else "float32"
    start, stop, num = *(tf.constant(end.astype(wide)) for end in inputs[:2]), tf.constant(len(out), tf.int32)
    op = partial(tf.raw_ops.LinSpace, start=start, stop=stop, num=num)
    yield ("LinSpace", op) if wide == case.dtype else ("LinSpace, Cast", lambda: tf.cast(op(), case.dtype))
