"""Which disagreements with a golden are faults."""

import numpy as np
import pytest

from aicpu._check import tolerance


def verdict(got, golden, *inputs, index=0):
    want = np.asarray(golden(*inputs))
    if not tolerance.mismatches(got, want).any():
        return "agrees"
    return tolerance.doubt(got, want, list(inputs), lambda arrays: np.asarray(golden(*arrays)), index) or "fault"


def f16(*values):
    return np.array(values, np.float16)


def f32(*values):
    return np.array(values, np.float32)


def i32(*values):
    return np.array(values, np.int32)


ONES = np.ones(3000, np.float16)
NEXT = np.nextafter(np.float32(1), np.float32(2))


@pytest.mark.parametrize(
    ("got", "golden", "inputs", "expected"),
    [
        (f32(2, NEXT), np.sqrt, [f32(4, 1)], "agrees"),
        (f32(2, 1.001), np.sqrt, [f32(4, 1)], "fault"),
        (f32(np.nan, np.inf), np.copy, [f32(np.nan, np.inf)], "agrees"),
        (f32(np.inf), np.copy, [f32(1)], "fault"),
        (f16(np.inf), lambda x: x.astype(np.float32) * 1000, [f16(1000)], "agrees"),
        (np.array([0.1]), lambda x: x.astype(np.float32).astype(np.float64), [np.array([0.1])], "agrees"),
        (np.array([0.1000001]), np.copy, [np.array([0.1])], "fault"),
        (np.array([100, -56], np.int8), np.cumsum, [np.array([100, 100], np.int8)], "agrees"),
        (i32(1, 4), np.cumsum, [i32(1, 2)], "fault"),
        (f16(2048), lambda x: x.sum(dtype=np.float32, keepdims=True), [ONES], "rounding"),
        (f16(1, 5), np.add, [f16(1, 2), f16(0, 2)], "fault"),
        (f32(10), np.floor_divide, [f32(1), f32(0.1)], "last bits"),
        (f32(1), np.maximum, [f32(1), f32(np.nan)], "NaN"),
        (np.array([True]), np.equal, [f32(1), f32(NEXT)], "IsValueEqual"),
        (np.array([True]), np.less, [f32(1), f32(1)], "fault"),
        (i32(-2), np.divide, [i32(-3), i32(2)], "float64"),
        (i32(300), lambda x: x.astype(np.int8), [i32(300)], "gives int8"),
        (i32(2**24 + 1), lambda x: x.astype(np.float32).astype(np.int32), [i32(2**24 + 1)], "as floats"),
        (np.array([0], np.uint8), lambda x: x.astype(np.int32).astype(np.uint8), [f32(-3)], "outside the range"),
        (f32(-1, -1), lambda x: np.random.default_rng().random(2, np.float32), [f32(0, 0)], "random"),
    ],
)
def test_verdict(got, golden, inputs, expected):
    assert expected in verdict(got, golden, *inputs)


def test_ties_excuse_only_a_later_output():
    assert verdict(i32(1, 0), lambda x: x.argsort().astype(np.int32), f32(5, 5), index=1) == "the input has ties"
    assert verdict(i32(1, 0), lambda x: x.argsort().astype(np.int32), f32(5, 6), index=1) == "fault"
