"""Fast, exact CPU operators for NumPy arrays, DLPack tensors, lists and numbers.

New results are NumPy arrays. Views are read where they are. `out` is an array or tensor of the result's dtype and
shape, or a view of one. It is written in place and returned, and may overlap any input.

The built-in ops have functions of their own. `load` adds a CANN op folder, and `run_op` runs any op by name.

Bad input raises ValueError, what is no array at all TypeError, and a result too large to allocate MemoryError.
"""

from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from . import _libraries  # noqa: F401 (it must open the extension before an import does)

# isort: split
from . import _convert, _messages, _native
from ._convert import Array, Input, Out
from ._load import load
from ._messages import BuildError
from ._native import __version__
from ._ops import TensorSpec, infer_op, op_names, run_op
from ._schema import Attribute, Port, Schema, op_schema

__all__ = [
    "Attribute",
    "BuildError",
    "Port",
    "Schema",
    "TensorSpec",
    "__version__",
    "gather_scatter",
    "get_num_threads",
    "infer_op",
    "invert_permutation",
    "linspace",
    "load",
    "op_names",
    "op_schema",
    "repeat_interleave",
    "run_op",
    "scatter_elements",
    "set_num_threads",
    "sparse_reshape",
]

# An empty one of these has no rank of its own, so as indices it takes the one that the op needs.
_LISTS = frozenset({list, tuple, range})


def scatter_elements(
    data: Input,
    indices: Input,
    updates: Input,
    axis: SupportsIndex = 0,
    reduction: Literal["none", "add", "mul", "min", "max", "mean"] = "none",
    *,
    include_self: bool = True,
    out: Out | None = None,
) -> Array | Out:
    """Return `data` with each of `updates` sent along `axis` to the place that `indices` gives: ONNX's ScatterElements.

    Of several updates to one cell the last wins, or `reduction` combines them with the cell in order.

    >>> scatter_elements([[0, 0, 0], [0, 0, 0]], [[2], [-3]], [[7], [8]], axis=1)
    array([[0, 0, 7],
           [8, 0, 0]])

    With `include_self=False`, a cell that gets updates forgets its old value.

    >>> scatter_elements([9.0, 9.0], [0, 0], [1, 2], reduction="mean", include_self=False)
    array([1.5, 9. ])

    A 1-D index picks whole slices along `axis`. `updates` then has one slice for each, or is one number.

    >>> scatter_elements([[1, 2, 3], [4, 5, 6]], [0, 2], 0, axis=1)
    array([[0, 2, 0],
           [0, 5, 0]])

    `out=data` updates in place, and leaves `data` as it was if the call fails.

    >>> totals = np.zeros(3, np.float32)
    >>> _ = scatter_elements(totals, [0, 2, 0], [1, 2, 0.5], reduction="add", out=totals)
    >>> totals
    array([1.5, 0. , 2. ], dtype=float32)
    """
    return _native.scatter_elements(data, indices, updates, axis, reduction, include_self, out)


def gather_scatter(
    data: Input,
    indices: Input,
    source: Input,
    source_indices: Input,
    axis: SupportsIndex = 0,
    reduction: Literal["add", "mean", "min", "max"] = "add",
    *,
    weights: Input | None = None,
    include_self: bool = True,
    out: Out | None = None,
) -> Array | Out:
    """Return `data` with slice `source_indices[e]` of `source` reduced into its slice `indices[e]`, for each edge e.

    It has the bits of `scatter_elements` on `source.take(source_indices, axis) * weights`, but never makes that array.

    >>> features = [[1.0, 10.0], [2.0, 20.0], [4.0, 40.0]]
    >>> gather_scatter(np.zeros((2, 2)), [0, 0, 1], features, [1, 2, 0])
    array([[ 6., 60.],
           [ 1., 10.]])

    `weights` has one number for each edge. Or it has the rank of `source`, where any dim but `axis` may be 1.

    >>> gather_scatter(np.zeros((2, 2)), [0, 0, 1], features, [1, 2, 0], weights=[1, 0.5, 3])
    array([[ 4., 40.],
           [ 3., 30.]])
    """
    return _native.gather_scatter(data, indices, source, source_indices, axis, reduction, weights, include_self, out)


def sparse_reshape(
    indices: Input, shape: Input, new_shape: Input, *, out: tuple[Out | None, Out | None] | None = None
) -> tuple[Array | Out, Array | Out]:
    """Return the coordinates that the rows of `indices` have once `shape` is reshaped, and the new shape.

    One entry of `new_shape` may be -1, and is inferred. `out` is a pair, one for each result.

    >>> coordinates, shape = sparse_reshape([[0, 1], [1, 2]], [2, 3], [3, -1])
    >>> coordinates.tolist(), shape.tolist()
    ([[0, 1], [2, 1]], [3, 2])
    """
    if out is None:
        out = (None, None)
    elif not isinstance(out, tuple | list):
        _messages.refuse_type(out, "out", "a pair of arrays")
    elif len(out) != 2:
        raise ValueError(f"out must be a pair of arrays, but has length {len(out)}")
    if type(indices) in _LISTS and not indices:
        indices = np.empty((0, _convert.as_array(shape, "shape").size), np.int64)
    return _native.sparse_reshape(indices, shape, new_shape, out[0], out[1])


def invert_permutation(x: Input, *, out: Out | None = None) -> Array | Out:
    """Return `y` with `y[x[i]] == i`. `x` must hold each of 0 to `len(x) - 1` once.

    >>> invert_permutation([2, 0, 1])
    array([1, 2, 0])
    """
    return _native.invert_permutation(x, out)


def repeat_interleave(
    x: Input, repeats: Input, axis: SupportsIndex | None = None, *, out: Out | None = None
) -> Array | Out:
    """Repeat each slice of `x` along `axis`, or each element if there is no axis.

    `repeats` is one count for all slices, or one for each.

    >>> repeat_interleave([[1, 2], [3, 4]], 2)
    array([1, 1, 2, 2, 3, 3, 4, 4])
    >>> repeat_interleave([[1, 2], [3, 4]], [0, 3], axis=1)
    array([[2, 2, 2],
           [4, 4, 4]])
    """
    return _native.repeat_interleave(x, repeats, axis, out)


def linspace(
    start: Input, stop: Input, num: Input, dtype: DTypeLike | None = None, *, out: Out | None = None
) -> Array | Out:
    """Return `num` evenly spaced values, at least one, from exactly `start` to exactly `stop`.

    `dtype` must hold both ends; by default it is that of `out`, or float64. Integers are truncated toward zero.

    >>> linspace(0, 1, 5)
    array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    >>> linspace(200, 0, 4, np.uint8)
    array([200, 133,  66,   0], dtype=uint8)
    """
    return _native.linspace(start, stop, num, dtype, out)


def set_num_threads(count: SupportsIndex) -> None:
    """Set how many threads a large op uses, the caller's included. A count below 1 restores the default.

    The default is the first of AICPU_NUM_THREADS, MAX_COMPILE_CORE_NUMBER and OMP_NUM_THREADS that is set, or else the
    CPUs that the process may use. Results do not depend on the count.

    >>> set_num_threads(3)
    >>> get_num_threads()
    3
    >>> set_num_threads(0)
    """
    _native.set_num_threads(_convert.as_integer(count, "count", bits=32))


def get_num_threads() -> int:
    """Return how many threads a large op uses.

    >>> get_num_threads() >= 1
    True
    """
    return _native.get_num_threads()
