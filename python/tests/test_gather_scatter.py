import numpy as np
import pytest

import aicpu


@pytest.mark.parametrize("reduction", ["add", "mean", "min", "max"])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int8, np.uint64])
@pytest.mark.parametrize("weight_shape", [None, (3000,), (4, 3000, 1), (4, 3000, 6)])
def test_it_has_the_bits_of_a_scatter_of_the_gathered_rows(reduction, dtype, weight_shape):
    random = np.random.default_rng(1)
    data, source = (random.uniform(0, 9, (4, nodes, 6)).astype(dtype) for nodes in (50, 70))
    indices, source_indices = random.integers(-50, 50, 3000), random.integers(0, 70, 3000).astype(np.uint8)
    updates, weights = source.take(source_indices, 1), None
    if weight_shape:
        weights = random.uniform(0, 3, weight_shape).astype(dtype)
        updates = updates * (weights[:, None] if weights.ndim == 1 else weights)
    for include_self in (True, False):
        expected = aicpu.scatter_elements(data, indices, updates, 1, reduction, include_self=include_self)
        result = aicpu.gather_scatter(
            data, indices, source, source_indices, 1, reduction, weights=weights, include_self=include_self
        )
        assert result.tobytes() == expected.tobytes()


def test_out_may_be_data_and_source_at_once():
    x = np.array([1.0, 2.0, 4.0])
    assert aicpu.gather_scatter(x, [1, 2], x, [0, 1], out=x) is x
    assert x.tolist() == [1, 3, 6]


def test_a_failed_call_in_place_changes_nothing():
    x = np.zeros((3, 40))
    with pytest.raises(ValueError, match=r"source_indices\[99\] = 2 is outside \[-2, 1\]"):
        aicpu.gather_scatter(x, [0] * 100, np.ones((2, 40)), [0] * 99 + [2], out=x)
    assert not x.any()


def test_it_runs_by_name_with_or_without_weights():
    arguments = np.zeros(2), [0, 0], np.array([1.0, 2.0]), [1, 1]
    assert aicpu.run_op("GatherScatter", *arguments).tolist() == [4, 0]
    assert aicpu.run_op("GatherScatter", *arguments, [0.5, 2.0]).tolist() == [5, 0]
