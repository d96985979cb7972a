import numpy as np
import pytest
from forms import DLPack, OldDLPack, read_only, swapped, unaligned
from support import assert_same

import aicpu

CALLS = {
    "scatter_elements": lambda **out: aicpu.scatter_elements([1, 2, 3], [0], [9], **out),
    "invert_permutation": lambda **out: aicpu.invert_permutation([1, 2, 0], **out),
    "repeat_interleave": lambda **out: aicpu.repeat_interleave([1, 2], [2, 1], **out),
    "linspace": lambda **out: aicpu.linspace(1, 5, 3, np.int64, **out),
    "sparse_reshape": lambda out=None: aicpu.sparse_reshape([[5]], [6], [1, 2, 3], out=(None, out))[1],
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
def test_out_is_written_and_returned(call):
    out, shared = np.zeros((2, 3), np.int64)
    assert call(out=out) is out
    assert np.shares_memory(call(out=DLPack(shared)), shared)
    assert_same(out, call())
    assert_same(shared, call())


@each_call
@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (read_only, "read-only"),
        (lambda x: DLPack(read_only(x)), "read-only"),
        (OldDLPack, r"DLPack is older than 1\.0, as in PyTorch before 2\.9"),
        (unaligned, "not aligned"),
        (swapped, "byte order"),
        (lambda x: x.astype(float), "dtype float64"),
        (lambda x: x[:2], r"shape \[2\]"),
    ],
)
def test_an_out_that_cannot_take_the_result(call, form, cause):
    with pytest.raises(ValueError, match=cause):
        call(out=form(np.zeros(3, np.int64)))


@each_call
def test_a_list_is_no_out(call):
    with pytest.raises(TypeError, match=r"out.* not list"):
        call(out=[0, 0, 0])


def test_sparse_reshape_takes_a_pair():
    out = np.empty((1, 2), np.int64), np.empty(2, np.int64)
    indices, shape = aicpu.sparse_reshape([[5]], [6], [-1, 2], out=out)
    assert indices is out[0] and shape is out[1]
    assert (indices.tolist(), shape.tolist()) == ([[2, 1]], [3, 2])
    with pytest.raises(TypeError, match="pair"):
        aicpu.sparse_reshape([[5]], [6], [-1, 2], out=out[0])
    with pytest.raises(ValueError, match="pair"):
        aicpu.sparse_reshape([[5]], [6], [-1, 2], out=out[:1])


def test_scatter_in_place():
    data = np.array([1, 2, 3])
    assert aicpu.scatter_elements(data, [2], [10], reduction="add", out=data) is data
    with pytest.raises(ValueError, match=r"indices\[1\] = 3"):
        aicpu.scatter_elements(data, [0, 3], [7, 7], out=data)
    assert data.tolist() == [1, 2, 13]


def test_other_overlap_is_refused():
    x = np.array([1, 2, 0])
    with pytest.raises(ValueError, match="overlaps x"):
        aicpu.invert_permutation(x, out=x)
    assert x.tolist() == [1, 2, 0]
