"""Our own calls."""

from collections.abc import Callable
from typing import Any

import numpy as np

import aicpu

from .cases import Array
from .problem import Problem


def call(problem: Problem, wrap: Callable[[Array], Any]) -> Callable[[], Any]:
    """`wrap` turns an array into the kind of tensor that the call gets."""
    case, axis, reduction = problem.case, problem.case.axis, problem.case.reduction
    x, *others = map(wrap, problem.inputs)
    out = x if case.in_place else None if case.on_views else wrap(problem.out)
    if case.op == "scatter":
        indices, updates = others
        return lambda: aicpu.scatter_elements(x, indices, updates, axis, reduction, out=out)
    if case.op == "repeat":
        counts = case.count if case.pattern == "same" else others[0]
        return lambda: aicpu.repeat_interleave(x, counts, axis, out=out)
    if case.op == "reshape":
        shape, new_shape = others
        outs = None if out is None else (out, wrap(np.empty_like(problem.inputs[2])))
        return lambda: aicpu.sparse_reshape(x, shape, new_shape, out=outs)[0]
    if case.op == "invert":
        return lambda: aicpu.invert_permutation(x, out=out)
    start, stop, num = (array.item() for array in problem.inputs)
    dtype = problem.out.dtype
    return lambda: aicpu.linspace(start, stop, num, dtype, out=out)
