"""What AbsDiff should give, in NumPy."""

import numpy as np

__golden__ = {"kernel": {"abs_diff": "abs_diff_golden"}}


def abs_diff_golden(x, y, **kwargs):
    # Not abs(x - y), which wraps for unsigned integers.
    return np.maximum(x, y) - np.minimum(x, y)
