"""A message names its cause in under 1,000 characters, whatever it quotes."""

import numpy as np
import pytest

import aicpu

LONG = "é" * 100_000
HUGE = 10**100_000
Named = type(LONG, (), {})
RECORD = np.dtype([(LONG, "i4")])


class Refusing:
    def __dlpack__(self, **options):
        raise BufferError(LONG)


CALLS = {
    "SparseReshape": lambda: aicpu.sparse_reshape([[1]], [7], np.full(10**6, 2)),
    "reduction = ": lambda: aicpu.scatter_elements([1], [0], [1], 0, LONG),
    "reduction = .xé": lambda: aicpu.scatter_elements([1], [0], [1], 0, "x" + LONG),
    "reduction must be a string": lambda: aicpu.scatter_elements([1], [0], [1], 0, Named()),
    "include_self must be a bool": lambda: aicpu.scatter_elements([1], [0], [1], include_self=Named()),
    "axis must be an integer": lambda: aicpu.repeat_interleave([1], 1, Named()),
    "axis = an integer of 332193 bits is out of range": lambda: aicpu.repeat_interleave([1], 1, HUGE),
    "count = an integer of": lambda: aicpu.set_num_threads(HUGE),
    "x must be an array": lambda: aicpu.invert_permutation(Named()),
    "out must be a NumPy array": lambda: aicpu.invert_permutation([0], out=Named()),
    "out must be a pair": lambda: aicpu.sparse_reshape([[0]], [1], [1], out=Named()),
    "x has dtype .* not supported": lambda: aicpu.invert_permutation(np.zeros(1, RECORD)),
    "out has dtype .* not supported": lambda: aicpu.invert_permutation([0], out=np.zeros(1, RECORD)),
    "the result has dtype .* not supported": lambda: aicpu.linspace(0, 1, 2, RECORD),
    "dtype is not a NumPy dtype": lambda: aicpu.linspace(0, 1, 2, LONG),
    "dtype is not a NumPy dtype: field": lambda: aicpu.linspace(0, 1, 2, RECORD.descr * 2),
    "stop = an integer of .* does not fit float64": lambda: aicpu.linspace(0, -HUGE, 2),
    r"x\[1\] = an integer of .* does not fit int64": lambda: aicpu.invert_permutation([0, HUGE]),
    r"updates\[1\] = .* does not fit int64": lambda: aicpu.scatter_elements([1], [0, 0], [1, LONG]),
    "x cannot be read": lambda: aicpu.invert_permutation(Refusing()),
}


@pytest.mark.parametrize("cause", CALLS)
def test_a_message_is_short(cause):
    with pytest.raises((TypeError, ValueError), match=cause) as error:
        CALLS[cause]()
    assert len(str(error.value)) < 1000
