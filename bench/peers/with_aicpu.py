"""Our own calls."""

from collections.abc import Callable

import numpy as np

import aicpu

from .cases import Array, Invert, Linspace, Repeat, Reshape, Scatter
from .problem import Problem


def call(problem: Problem) -> Callable[[], Array]:
    case, out = problem.case, problem.out
    match case:
        case Scatter(axis=axis, reduction=reduction):
            data, indices, updates = problem.inputs
            return lambda: aicpu.scatter_elements(data, indices, updates, axis, reduction, out=out)
        case Repeat(axis=axis):
            x, counts = problem.inputs
            return lambda: aicpu.repeat_interleave(x, counts, axis, out=out)
        case Reshape():
            indices, shape, new_shape = problem.inputs
            outs = out, np.empty_like(new_shape)
            return lambda: aicpu.sparse_reshape(indices, shape, new_shape, out=outs)[0]
        case Invert():
            (x,) = problem.inputs
            return lambda: aicpu.invert_permutation(x, out=out)
        case Linspace():
            start, stop, num = problem.inputs
            return lambda: aicpu.linspace(start, stop, num, out.dtype, out=out)
