"""Our own calls."""

from collections.abc import Callable
from typing import Any

import numpy as np

import aicpu

from .cases import Invert, Linspace, Repeat, Reshape, Scatter, is_in_place, on_views
from .layout import Array
from .problem import Problem


def call(problem: Problem) -> Callable[[], Array]:
    case = problem.case
    inputs: list[Any] = problem.inputs
    out: Any = problem.out
    if on_views(case):
        from .tensors import as_tensor  # only one environment has PyTorch

        inputs = [as_tensor(array) for array in inputs]
        out = inputs[0] if is_in_place(case) else None
    match case:
        case Scatter(axis=axis, reduction=reduction):
            data, indices, updates = inputs
            return lambda: aicpu.scatter_elements(data, indices, updates, axis, reduction, out=out)
        case Repeat(axis=axis):
            x, counts = inputs
            return lambda: aicpu.repeat_interleave(x, counts, axis, out=out)
        case Reshape():
            indices, shape, new_shape = inputs
            outs = None if out is None else (out, np.empty_like(new_shape))
            return lambda: aicpu.sparse_reshape(indices, shape, new_shape, out=outs)[0]
        case Invert():
            (x,) = inputs
            return lambda: aicpu.invert_permutation(x, out=out)
        case Linspace():
            start, stop, num = inputs
            return lambda: aicpu.linspace(start, stop, num, out.dtype, out=out)
