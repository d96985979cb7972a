"""The functions that have no gradient."""

from typing import SupportsIndex

import numpy as np
import torch
from torch import Tensor

from . import _arguments, _ops
from ._arguments import Input


def sparse_reshape(indices: Input, shape: Input, new_shape: Input) -> tuple[Tensor, Tensor]:
    """Return the coordinates that the rows of `indices` have once `shape` is reshaped, and the new shape.

    >>> sparse_reshape(torch.tensor([[1, 2]]), [2, 3], [3, -1])
    (tensor([[2, 1]]), tensor([3, 2]))
    """
    shape = _arguments.as_wide_indices(shape, "shape")
    rows = _arguments.as_wide_indices(indices, "indices")
    if isinstance(indices, (list, tuple)) and not indices:
        rows = rows.view(0, shape.numel())
    return _sparse_reshape(rows, shape, _arguments.as_wide_indices(new_shape, "new_shape"))


def invert_permutation(x: Input) -> Tensor:
    """Return `y` with `y[x[i]] == i`. `x` must hold each of 0 to `len(x) - 1` once.

    >>> invert_permutation(torch.tensor([2, 0, 1]))
    tensor([1, 2, 0])
    """
    return _invert_permutation(_arguments.as_wide_indices(x, "x"))


def linspace(start: Input, stop: Input, num: SupportsIndex, dtype: torch.dtype = torch.float64) -> Tensor:
    """Return `num` evenly spaced values, at least one, from exactly `start` to exactly `stop`.

    >>> linspace(200, 0, 4, torch.uint8)
    tensor([200, 133,  66,   0], dtype=torch.uint8)
    """
    if not isinstance(dtype, torch.dtype):
        raise TypeError(f"dtype must be one of PyTorch's, such as torch.float32, not {dtype!r}")
    ends = _as_end(start, dtype, "start"), _as_end(stop, dtype, "stop")
    return _linspace(*ends, _arguments.as_integer(num, "num"))


def _as_end(value: Input, dtype: torch.dtype, name: str) -> Tensor:
    if not isinstance(value, (Tensor, np.ndarray, np.generic)):
        return _arguments.as_values(value, dtype, name)
    end = _arguments.as_tensor(value, name).detach()
    if end.dtype == dtype or (dtype == torch.float64 and not end.is_complex()):
        return end.to(dtype)
    return _arguments.as_values(end.tolist(), dtype, name)


def _sparse_reshape_kernel(indices: Tensor, shape: Tensor, new_shape: Tensor) -> tuple[Tensor, Tensor]:
    y_indices, y_shape = _ops.run("sparse_reshape", [indices, shape, new_shape])
    return y_indices, y_shape


_sparse_reshape = _ops.define(
    "sparse_reshape(Tensor indices, Tensor shape, Tensor new_shape) -> (Tensor, Tensor)",
    _sparse_reshape_kernel,
    fake=lambda indices, shape, new_shape: (
        indices.new_empty(indices.shape[0], new_shape.numel()),
        shape.new_empty(new_shape.numel()),
    ),
)
_invert_permutation = _ops.define(
    "invert_permutation(Tensor x) -> Tensor",
    lambda x: _ops.run("invert_permutation", [x])[0],
    fake=lambda x: x.new_empty(x.shape),
)
_linspace = _ops.define(
    "linspace(Tensor start, Tensor stop, SymInt num) -> Tensor",
    lambda start, stop, num: _ops.run("linspace", [start, stop, torch.tensor(num, device="cpu")])[0],
    fake=lambda start, stop, num: start.new_empty(num),
)
