import ml_dtypes
import numpy as np
import pytest
from support import assert_same, sparse_inputs

import aicpu

tf = pytest.importorskip("tensorflow")


@pytest.mark.parametrize(("shape", "new_shape"), [((30, 7, 11), (35, -1)), ((2**31, 2**30), (2**20, -1, 2**21))])
def test_sparse_reshape(shape, new_shape):
    indices, shape = sparse_inputs(shape)
    expected = tf.raw_ops.SparseReshape(input_indices=indices, input_shape=shape, new_shape=new_shape)
    for result, tensor in zip(aicpu.sparse_reshape(indices, shape, new_shape), expected, strict=True):
        assert_same(result, tensor.numpy())


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_invert_permutation(dtype):
    x = tf.constant(np.random.default_rng(6).permutation(1000).astype(dtype))
    assert_same(aicpu.invert_permutation(x), tf.math.invert_permutation(x).numpy())


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
def test_repeat_interleave(dtype):
    x, repeats = tf.constant(np.arange(6).reshape(2, 3).astype(dtype)), tf.constant([2, 0, 3])
    assert_same(aicpu.repeat_interleave(x, repeats, 1), tf.repeat(x, repeats, 1).numpy())


def test_linspace():
    expected = tf.raw_ops.LinSpace(start=-3.0, stop=7.5, num=1001)
    np.testing.assert_allclose(aicpu.linspace(-3, 7.5, 1001, np.float32), expected, rtol=0, atol=4e-6)


def test_an_immutable_tensor_is_no_out():
    out = tf.zeros(3, tf.float64)
    # Which one depends on whether this version's tensors have __dlpack__.
    with pytest.raises((TypeError, ValueError), match=r"out (must be|cannot be written)"):
        aicpu.linspace(0, 1, 3, out=out)
    assert not out.numpy().any()
