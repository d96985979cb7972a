"""Each op against NumPy."""

import numpy as np
import pytest
from support import DTYPES, FLOATS, HALVES, INTEGERS, REDUCTIONS, assert_same, scatter_inputs, sparse_inputs, values

import aicpu

UFUNCS = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_scatter_elements(dtype, reduction):
    for axis, index_dtype in [(0, np.int32), (1, np.int64), (-1, np.int64)]:
        data, indices, updates = scatter_inputs(dtype, axis, index_dtype)
        if dtype.kind == "c" and reduction in ("min", "max"):
            with pytest.raises(ValueError, match="complex"):
                aicpu.scatter_elements(data, indices, updates, axis, reduction)
            continue
        expected = data.astype(np.float32 if dtype in HALVES else dtype)
        cells = list(np.indices(indices.shape))
        cells[axis] = indices
        if reduction == "none":
            expected[tuple(cells)] = updates
        else:
            UFUNCS[reduction].at(expected, tuple(cells), updates.astype(expected.dtype))
        assert_same(aicpu.scatter_elements(data, indices, updates, axis, reduction), expected.astype(dtype))


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("new_shape", [(-1,), (35, -1), (2, 3, 5, 7, 11)])
def test_sparse_reshape(dtype, new_shape):
    indices, shape = sparse_inputs((30, 7, 11))
    resolved = np.empty(shape).reshape(new_shape).shape
    expected = np.stack(np.unravel_index(np.ravel_multi_index(indices.T, shape), resolved), axis=1)
    new_indices, result_shape = aicpu.sparse_reshape(indices.astype(dtype), shape, new_shape)
    assert_same(new_indices, expected.astype(dtype))
    assert_same(result_shape, np.array(resolved))


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("length", [0, 1, 8, 300_001])
def test_invert_permutation(dtype, length):
    x = np.random.default_rng(3).permutation(length).astype(dtype)
    assert_same(aicpu.invert_permutation(x), np.argsort(x).astype(dtype))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_repeat_interleave(dtype, axis):
    rng = np.random.default_rng(4)
    x = values(rng, (3, 4, 5), dtype)
    for repeats in (0, 3, [2], rng.integers(0, 5, x.size if axis is None else x.shape[axis])):
        assert_same(aicpu.repeat_interleave(x, repeats, axis), np.repeat(x, repeats, axis))


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS, ids=str)
def test_linspace_with_an_exact_step(dtype):
    assert_same(aicpu.linspace(120, 0, 41, dtype), np.linspace(120, 0, 41).astype(dtype))
    assert_same(aicpu.linspace(5, 9, 1, dtype), np.array([5], dtype))


def test_linspace_is_float64_by_default():
    assert_same(aicpu.linspace(-1, 2.3, 1001), np.linspace(-1, 2.3, 1001))


def test_the_contract_wins_over_numpy():
    assert aicpu.linspace(0, -5, 3, int).tolist() == [0, -2, -5]
    assert aicpu.linspace(0, 2**63 - 1, 3, np.int64).tolist() == [0, 2**62 - 1, 2**63 - 1]
    assert aicpu.scatter_elements(np.zeros(1, np.float16), [0] * 3000, [1] * 3000, reduction="add") == 3000
    with pytest.raises(ValueError, match=r"LinSpace: num"):
        aicpu.linspace(0, 1, 0)
