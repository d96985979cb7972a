"""The mean, include_self, a 1-D index, and one number as updates."""

import numpy as np
import pytest
from support import DTYPES, FLOATS, INTEGERS, REDUCTIONS, assert_same, scatter_inputs, values

import aicpu

REDUCERS = {
    "none": lambda terms: terms[-1],
    "add": sum,
    "mul": np.prod,
    "min": min,
    "max": max,
    "mean": lambda terms: sum(terms) / len(terms),
}


@pytest.mark.parametrize("dtype", [*FLOATS, np.dtype(np.int16), np.dtype(np.int64)], ids=str)
@pytest.mark.parametrize("reduction", REDUCERS)
@pytest.mark.parametrize("include_self", [True, False])
def test_reductions(dtype, reduction, include_self):
    data, indices, updates = scatter_inputs(np.float64, 1)
    expected = data.copy()
    for i, j, k in np.ndindex(indices.shape):
        if terms := updates[i, indices[i, :, k] == j, k].tolist():
            expected[i, j, k] = REDUCERS[reduction]([data[i, j, k]] * include_self + terms)
    result = aicpu.scatter_elements(
        data.astype(dtype), indices, updates.astype(dtype), 1, reduction, include_self=include_self
    )
    assert_same(result, (np.floor(expected) if dtype.kind == "i" else expected).astype(dtype))


def test_a_mean_neither_wraps_nor_drifts():
    for terms, mean in [(np.uint8([200, 100]), 150), (np.full(10**6, 293.15, np.float32), np.float32(293.15))]:
        index = np.broadcast_to(0, terms.shape)
        assert aicpu.scatter_elements(terms[:1], index, terms, 0, "mean", include_self=False) == mean


def test_include_self_is_a_bool():
    for no in (np.False_, 0):
        assert aicpu.scatter_elements([5], [0], [1], 0, "add", include_self=no).tolist() == [1]
    for thing in ("False", None, 2, np.ones(2, bool)):
        with pytest.raises(TypeError, match="include_self must be a bool"):
            aicpu.scatter_elements([5], [0], [1], include_self=thing)


@pytest.mark.parametrize("axis", [0, 1, 2, -1, -3])
@pytest.mark.parametrize("reduction", [*REDUCTIONS, "mean"])
def test_a_1d_index_runs_along_the_axis(axis, reduction):
    rng = np.random.default_rng(8)
    data, index, shape = values(rng, (4, 5, 6), np.float32), np.array([3, 0, -1, 0, 2, 1, 3])[::-1], [4, 5, 6]
    shape[axis] = len(index)
    updates = values(rng, shape, np.float32)

    def expanded(shape):
        return np.moveaxis(np.broadcast_to(index, np.moveaxis(np.empty(shape), axis, -1).shape), -1, axis).copy()

    expected = aicpu.scatter_elements(data, expanded(shape), updates, axis, reduction)
    assert_same(aicpu.scatter_elements(data, index, updates, axis, reduction), expected)
    expected = aicpu.scatter_elements(data, expanded(shape), np.full(shape, 2, np.float32), axis, reduction)
    for number in (2, 2.0, np.float32(2), np.array(2, np.float32)):
        assert_same(aicpu.scatter_elements(data, index, number, axis, reduction), expected)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_one_number_as_updates(dtype):
    expected = np.array([[0, 1], [1, 0]], dtype)
    for one in (1, 1.0, True):
        assert_same(aicpu.scatter_elements(np.zeros((2, 2), dtype), [[1, 0]], one), expected)


def test_updates_may_be_larger_than_an_index_of_full_rank():
    for index in ([1], 1):
        assert aicpu.scatter_elements([1, 2], index, [8, 9]).tolist() == [1, 8]
    assert aicpu.scatter_elements([[1, 2], [3, 4]], [[1]], [[8, 9]]).tolist() == [[1, 2], [8, 4]]


def test_ranks_of_0_and_empty_indices():
    assert aicpu.scatter_elements([1, 2], 1, 9).tolist() == [1, 9]
    assert aicpu.scatter_elements([1, 2], np.array(1), [9]).tolist() == [1, 9]
    assert aicpu.scatter_elements(1, [0, 0], [3, 4], reduction="add").tolist() == 8
    assert aicpu.scatter_elements([[1, 2], [3, 4]], 1, 9).tolist() == [[1, 2], [9, 9]]
    assert aicpu.scatter_elements([[1, 2], [3, 4]], 1, [[8, 9]]).tolist() == [[1, 2], [8, 9]]
    data = np.ones((2, 3))
    for shape in [(0, 5), (0,), (4, 0, 1)]:
        for updates in (np.empty(shape), 5):
            assert_same(aicpu.scatter_elements(data, np.empty(shape, int), updates), data)


@pytest.mark.parametrize(
    ("index", "updates", "axis", "cause"),
    [
        ([0, 5], 1, 1, r"indices\[0, 1\] = 5 is outside \[-3, 2\]"),
        ([0], 1, 2, r"axis = 2 is outside \[-2, 1\]"),
        ([0], [1, 2, 3], 0, r"updates has shape \[3\].* one number or have shape \[1, 3\]"),
        ([0, 1], [[1, 2, 3]], 0, r"have shape \[2, 3\]"),
        ([1], [[1, 2]], 0, r"have shape \[1, 3\]"),
        ([0], [[1, 2, 3, 4]], 0, r"have shape \[1, 3\]"),
        ([0], np.ones((2, 3)), 0, r"have shape \[1, 3\]"),
        (0, np.ones((2, 3)), -1, r"have shape \[2, 1\]"),
        ([], np.ones((2, 3)), 0, r"have shape \[0, 3\]"),
    ],
)
def test_a_bad_call_with_a_1d_index(index, updates, axis, cause):
    with pytest.raises(ValueError, match=cause):
        aicpu.scatter_elements(np.zeros((2, 3)), index, updates, axis)


@pytest.mark.parametrize("dtype", [dtype for dtype in INTEGERS if dtype.kind == "u"], ids=str)
def test_an_unsigned_index_is_never_negative(dtype):
    largest = np.iinfo(dtype).max
    with pytest.raises(ValueError, match=rf"indices\[0\] = {largest} is outside"):
        aicpu.scatter_elements([1, 2], np.array([largest], dtype), [0])
