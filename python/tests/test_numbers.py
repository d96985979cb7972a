"""Numbers round once to the dtype that they are given, in every form."""

import re
from collections import deque

import ml_dtypes
import numpy as np
import pytest
from support import FLOAT8S, HALVES, assert_same

import aicpu

# The extension reads the first two itself.
FORMS = [list, tuple, deque, lambda numbers: [*map(np.float64, numbers[:-1]), numbers[-1]]]


def cast(numbers, dtype):
    return aicpu.scatter_elements(np.ones(len(numbers), dtype), np.arange(len(numbers)), numbers)


@pytest.mark.parametrize("dtype", HALVES + FLOAT8S, ids=str)
@pytest.mark.parametrize("form", FORMS)
def test_every_value_and_every_midpoint(dtype, form):
    signed = dtype.name != "float8_e8m0fnu"
    bits = np.dtype(f"u{dtype.itemsize}")
    codes = np.arange(int(np.array(ml_dtypes.finfo(dtype).max).view(bits)) + 1, dtype=bits)
    exact = codes.view(dtype).astype(np.float64)
    middle, down, up = (exact[:-1] + exact[1:]) / 2, codes[:-1], codes[1:]
    for numbers, expected in [
        (exact, codes),
        (np.nextafter(middle, 0), down),
        (np.nextafter(middle, np.inf), up),
        (middle, np.where(down % 2 == 0, down, up) if signed else up),
    ]:
        assert_same(cast(form(numbers.tolist()), dtype).view(bits), expected)
        if signed:
            assert_same(cast(form((-numbers).tolist()), dtype).view(bits), expected | 1 << 8 * dtype.itemsize - 1)
    assert np.isnan(cast(form([np.nan]), dtype)).all()


@pytest.mark.parametrize(
    ("dtype", "number"),
    [
        ("float8_e4m3fn", 465),
        ("float8_e4m3fn", np.inf),
        ("float8_e5m2", 61440),
        ("float8_e8m0fnu", 0),
        ("float8_e8m0fnu", -1.0),
        ("float8_e8m0fnu", 1e-50),
        ("float8_e8m0fnu", 1.5 * 2**127),
    ],
)
def test_what_float8_does_not_hold(dtype, number):
    with pytest.raises(ValueError, match=re.escape(f"updates[1] = {number!r} does not fit {dtype}")):
        cast([1, number], dtype)


@pytest.mark.parametrize(("dtype", "digits"), [(np.float32, 24), (np.complex64, 24), (np.float64, 53), ("bfloat16", 8)])
@pytest.mark.parametrize("exponent", [60, 63, 64, 100])
@pytest.mark.parametrize("sign", [1, -1])
def test_long_ints_round_once(dtype, digits, exponent, sign):
    low, half = sign * 2**exponent, sign * 2 ** (exponent - digits)
    assert cast([low + half, low + half + sign], dtype).tolist() == [low, low + 2 * half]


def test_long_doubles_as_ends():
    assert_same(aicpu.linspace(np.longdouble(0), np.longdouble(1), 3), np.array([0, 0.5, 1]))
    above_a_tie = np.longdouble(1) + 2**-24 + np.longdouble(2) ** -60
    for form in (np.longdouble, np.array, lambda x: [x], lambda x: np.array([x])):
        assert aicpu.linspace(form(above_a_tie), 0, 2, np.float32)[0] == 1 + 2**-23
        assert aicpu.linspace(form(np.longdouble(2**63) + 1), 0, 2, np.uint64)[0] == 2**63 + 1
        for number, dtype in [(np.longdouble("1e400"), "float64"), (np.longdouble(0.5), "int8")]:
            with pytest.raises(ValueError, match=f"does not fit {dtype}"):
                aicpu.linspace(form(number), 0, 2, dtype)


def test_long_doubles_beside_python_numbers():
    assert cast([1, np.longdouble(2), np.clongdouble(3j)], np.complex64).tolist() == [1, 2, 3j]


@pytest.mark.parametrize("scalar", [np.float16, np.float32, np.float64, np.uint8, np.int64, ml_dtypes.bfloat16])
def test_numpy_scalars_as_ends(scalar):
    for dtype in (np.float64, np.int16, scalar):
        assert_same(aicpu.linspace(scalar(1), np.array(5, scalar), np.int64(3), dtype), np.array([1, 3, 5], dtype))


@pytest.mark.parametrize("updates", [[[1, 2], [3]], [[1], [2, 3]], [[1], 2], [1, [2]], [1, np.ones(1)], [[1], []]])
def test_ragged_updates(updates):
    with pytest.raises(ValueError, match="updates is not a rectangular array"):
        aicpu.scatter_elements(np.zeros((2, 2)), [[0]], updates)


@pytest.mark.parametrize("rank", [2, 8, 9])
def test_nested_lists(rank):
    updates = np.arange(2**rank).reshape((2,) * rank)
    data = np.zeros(updates.shape, np.float16)
    assert_same(aicpu.scatter_elements(data, [1, 0], updates.tolist()), updates[::-1].astype(np.float16))
