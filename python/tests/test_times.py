"""Dates and durations can be moved, and are never taken for numbers."""

import numpy as np
import pytest
from forms import backwards, strided, swapped, unaligned
from support import assert_same

import aicpu

DATES = np.array(["2020-01-01", "NaT", "1969-07-20"], "M8[D]")


@pytest.mark.parametrize("x", [DATES, DATES.astype("M8[ns]"), np.array([5, "NaT", -7], "m8[25s]")], ids=str)
@pytest.mark.parametrize("form", [np.asarray, backwards, strided, swapped, unaligned, list])
def test_times_are_moved(x, form):
    assert_same(aicpu.repeat_interleave(form(x), 2), x.repeat(2))
    assert_same(aicpu.run_op("RepeatInterleave", form(x), [1, 0, 2]), x.repeat([1, 0, 2]))
    assert_same(aicpu.scatter_elements(form(x), [2, 1, 0], form(x)), x[::-1])
    assert_same(aicpu.run_op("ScatterElements", form(x), [2, 1, 0], form(x), reduction="none"), x[::-1])
    assert_same(aicpu.scatter_elements(form(x), [1], x[0]), x[[0, 0, 2]])
    assert_same(aicpu.scatter_elements(form(x), [], []), x)
    assert_same(aicpu.run_op("ScatterElements", form(x), [], []), x)
    assert aicpu.infer_op("RepeatInterleave", form(x), 2) == [aicpu.TensorSpec(x.dtype, (6,))]


def test_times_in_place():
    x = DATES.copy()
    assert aicpu.scatter_elements(x, [2, 1, 0], x, out=x) is x
    assert_same(x, DATES[::-1])


REFUSALS = {
    r"data has dtype datetime64\[D\], which can only be": lambda: aicpu.scatter_elements(DATES, [0], DATES, 0, "min"),
    "data has dtype datetime64": lambda: aicpu.run_op("ScatterElements", DATES, [0], DATES, reduction="add"),
    r"updates has dtype datetime64\[s\], but must": lambda: aicpu.scatter_elements(DATES, [0], DATES.astype("M8[s]")),
    "updates has dtype int64, but must have that of data": lambda: aicpu.scatter_elements(DATES, [0], [5]),
    "updates has dtype int64": lambda: aicpu.run_op("ScatterElements", DATES, [0], [5]),
    "updates has dtype datetime64": lambda: aicpu.scatter_elements([1], [0], DATES),
    "updates has dtype timedelta64": lambda: aicpu.scatter_elements([1], [0, 0], [1, np.timedelta64(2, "M")]),
    r"updates\[1\] = .* does not fit": lambda: aicpu.scatter_elements([1.0], [0, 0], [0.5, np.timedelta64(2, "M")]),
    "out has dtype int64, but must have that of x": lambda: aicpu.repeat_interleave(DATES, 1, out=np.arange(3)),
    "out has dtype datetime64.*of x": lambda: aicpu.repeat_interleave([1, 2, 3], 1, out=DATES.copy()),
    "out has dtype datetime64.*moved": lambda: aicpu.linspace(0, 2, 3, out=DATES.copy()),
    "x has dtype timedelta64": lambda: aicpu.invert_permutation(np.zeros(1, "m8[s]")),
    "num has dtype timedelta64": lambda: aicpu.linspace(0, 1, np.timedelta64(2, "M")),
    "the result has dtype datetime64": lambda: aicpu.linspace(0, 1, 2, "M8[s]"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


@pytest.mark.parametrize("end", [np.timedelta64(2, "M"), np.timedelta64(2, "ns"), np.datetime64(2, "ns")], ids=repr)
@pytest.mark.parametrize("form", [lambda x: x, lambda x: [x], np.array])
def test_a_time_is_no_end(end, form):
    for call in (lambda: aicpu.linspace(form(end), 1, 3), lambda: aicpu.run_op("LinSpace", form(end), form(end), 3)):
        with pytest.raises(ValueError, match=r"start has dtype \w+64\["):
            call()


def test_a_time_is_no_attribute():
    with pytest.raises(TypeError, match=r"axis must be .* not timedelta64"):
        aicpu.run_op("RepeatInterleave", [1], 1, axis=np.timedelta64(0, "ns"))
