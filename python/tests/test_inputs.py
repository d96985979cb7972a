"""Every ordinary form of an argument gives the clean array's result, or an error that names the cause."""

import array
import ctypes
import re
import tracemalloc
from collections import UserList, deque

import ml_dtypes
import numpy as np
import pytest
from forms import DLPack, OldDLPack, backwards, fortran, read_only, require_dlpack_1, strided, swapped, unaligned
from support import DTYPES, FLOAT8S, INTEGERS, assert_same, peak_growth, scatter_inputs, sparse_inputs

import aicpu


def strided_dlpack(x):
    return DLPack(strided(x))


FORMS = [
    read_only,
    unaligned,
    strided,
    fortran,
    backwards,
    swapped,
    np.ndarray.tolist,
    DLPack,
    OldDLPack,
    strided_dlpack,
]


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    calls = [
        (lambda *inputs: aicpu.scatter_elements(*inputs, 1, "add"), scatter_inputs(np.float64, 1)),
        (lambda *inputs: aicpu.sparse_reshape(*inputs)[0], (*sparse_inputs((6, 10)), np.array([4, -1]))),
        (aicpu.invert_permutation, [np.array([2, 0, 3, 1])]),
        (aicpu.repeat_interleave, [np.arange(6.0).reshape(2, 3), np.arange(6)]),
        (aicpu.linspace, [np.array(0.5), np.array([2.0]), np.array(7)]),
    ]
    for op, inputs in calls:
        assert_same(op(*map(form, inputs)), op(*inputs))


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype != ml_dtypes.bfloat16], ids=str)
def test_dlpack_dtypes(dtype):
    x = np.arange(3).astype(dtype)
    assert_same(aicpu.repeat_interleave(DLPack(x), 2), x.repeat(2))


@pytest.mark.parametrize("dtype", FLOAT8S, ids=str)
def test_float8_is_moved(dtype):
    bits = np.arange(256, dtype=np.uint8)
    x = bits.view(dtype)
    assert_same(aicpu.repeat_interleave(x[::-1], 2).view(np.uint8), bits[::-1].repeat(2))
    assert aicpu.scatter_elements(x, bits, x[::-1], out=x).view(np.uint8).tolist() == list(range(255, -1, -1))
    with pytest.raises(ValueError, match=r'data has dtype float8.* with reduction "add"'):
        aicpu.scatter_elements(x, bits, x, 0, "add")
    with pytest.raises(ValueError, match="start has dtype float8"):
        aicpu.linspace(1, 2, 2, dtype)


def test_broadcast_arrays_and_other_sequences():
    ones = np.broadcast_to(1.0, (3, 2))
    assert aicpu.scatter_elements(ones, np.broadcast_to(0, (3, 2)), ones, 0, "add").tolist() == [[4, 4], [1, 1], [1, 1]]
    for x in (range(2, -1, -1), (2, 1, 0), array.array("q", [2, 1, 0]), [np.int8(2), 1, np.uint64(0)]):
        assert_same(aicpu.invert_permutation(x), np.array([2, 1, 0]))


@pytest.mark.parametrize("form", [np.asarray, read_only, DLPack, OldDLPack, lambda x: DLPack(read_only(x))])
def test_contiguous_input_is_not_copied(form):
    x, out = form(np.arange(1_000_000)), np.empty(1_000_000, np.int64)
    tracemalloc.start()
    try:
        aicpu.invert_permutation(x, out=out)
        peak = tracemalloc.get_traced_memory()[1]
    finally:  # a form may skip the test, and the next one would inherit the trace
        tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_indices_of_any_integer_dtype(dtype):
    kept = dtype if dtype == np.int32 else np.int64
    assert_same(aicpu.invert_permutation(np.array([1, 2, 0], dtype)), np.array([2, 0, 1], kept))
    assert aicpu.scatter_elements([0, 0], np.array([1], dtype), [5]).tolist() == [0, 5]
    assert aicpu.repeat_interleave([7], dtype.type(2)).tolist() == [7, 7]
    assert aicpu.linspace(0, 1, dtype.type(2)).tolist() == [0, 1]
    indices, shape = aicpu.sparse_reshape(*(np.array(x, dtype) for x in ([[99, 99]], [100, 100])), [-1])
    assert (indices.tolist(), shape.tolist()) == ([[9999]], [10000])


def test_results_are_in_native_byte_order():
    assert_same(aicpu.invert_permutation(swapped(np.array([1, 0], np.int32))), np.array([1, 0], np.int32))
    for expected in (np.array([0, 2], np.int16), np.array([0, 2], np.float32)):
        assert_same(aicpu.scatter_elements(swapped(expected * 0), [1], [2]), expected)
        assert_same(aicpu.linspace(0, [2], 2, expected.dtype.newbyteorder()), expected)


def test_empty_lists():
    for data in (np.ones(3, np.uint8), np.ones((2, 3), np.float32)):
        assert_same(aicpu.scatter_elements(data, [], []), data)
        assert_same(aicpu.scatter_elements(data, [], np.empty_like(data[:0])), data)
    assert_same(aicpu.scatter_elements(np.ones((2, 3)), [[], []], [[], []], axis=1), np.ones((2, 3)))
    assert_same(aicpu.invert_permutation([]), np.empty(0, np.int64))
    assert_same(aicpu.repeat_interleave([], []), np.empty(0))
    assert_same(aicpu.sparse_reshape([], [2, 3], [3, 1, 2])[0], np.empty((0, 3), np.int64))
    assert_same(aicpu.sparse_reshape([[0]], [1], [])[0], np.empty((1, 0), np.int64))


def test_scalars():
    assert_same(aicpu.scatter_elements(np.float32(1), 0, 2, reduction="add"), np.array(3, np.float32))
    assert_same(aicpu.repeat_interleave(9, 2), np.array([9, 9]))
    assert_same(aicpu.repeat_interleave([True], 2, np.int8(0)), np.array([True, True]))


def test_lists_of_integers_never_become_floats():
    assert_same(aicpu.repeat_interleave([2**64 - 1, 1], 1), np.array([2**64 - 1, 1], np.uint64))
    assert_same(aicpu.scatter_elements([2**63 + 1, 0], [1], [7]), np.array([2**63 + 1, 7], np.uint64))
    assert_same(aicpu.repeat_interleave([np.uint64(2**53 + 1), np.int8(-1)], 1), np.array([2**53 + 1, -1]))
    assert_same(aicpu.invert_permutation([np.uint64(1), np.int8(0)]), np.array([1, 0]))
    rows = [np.array([1], np.uint64), np.array([0], np.int64)]
    assert aicpu.sparse_reshape(rows, [2], [2])[0].tolist() == [[1], [0]]
    with pytest.raises(ValueError, match=r"x\[0\] = 9223372036854775809 does not fit int64"):
        aicpu.repeat_interleave([2**63 + 1, -1], 1)
    with pytest.raises(ValueError, match="x = 18446744073709551616 does not fit uint64"):
        aicpu.repeat_interleave(2**64, 1)


HELD = [
    (np.uint8, 255),
    (np.int8, -128),
    (np.int8, True),
    (np.int32, 2.0),
    (np.int64, 2**53 + 1),
    (np.int64, -(2**63)),
    (np.uint64, 2**64 - 1),
    (np.float16, 65519),
    (np.float16, -np.inf),
    (np.float32, 0.1),
    (np.float32, 3.4028235e38),
    (np.float64, 10**30),
    (ml_dtypes.bfloat16, 0.1),
    (ml_dtypes.bfloat16, 2.0**100),
]
NOT_HELD = [
    (np.uint8, 256),
    (np.uint8, -1),
    (np.uint32, -1),
    (np.uint64, -1),
    (np.int32, 2**31),
    (np.uint32, 2**32),
    (np.int32, 2.5),
    (np.int32, np.nan),
    (np.int64, np.inf),
    (np.int64, 2**63),
    (np.int64, 2.0**63),
    (np.uint64, 2**64),
    (np.float16, 65520),
    (np.float32, 1e39),
    (np.float64, 10**400),
    (np.float64, 1j),
    (ml_dtypes.bfloat16, 3.4e38),
]


@pytest.mark.parametrize(("dtype", "number"), [*HELD, (bool, 1), (np.complex64, 1 + 2j), (np.complex128, 3)])
def test_updates_take_the_dtype_of_data(dtype, number):
    assert_same(aicpu.scatter_elements(np.zeros(2, dtype), [0, 1], [1.0, number]), np.array([1, number], dtype))


@pytest.mark.parametrize(("dtype", "number"), [*NOT_HELD, (bool, 2), (np.complex64, 1e39j), (np.int8, "1")])
def test_updates_that_do_not_fit(dtype, number):
    with pytest.raises(ValueError, match=re.escape(f"updates[1] = {number!r} does not fit {np.dtype(dtype)}")):
        aicpu.scatter_elements(np.zeros(2, dtype), [0, 1], [1, number])


@pytest.mark.parametrize(("dtype", "number"), HELD)
@pytest.mark.parametrize("form", [lambda x: x, lambda x: [x], np.array])
def test_ends_take_the_dtype(dtype, number, form):
    assert_same(aicpu.linspace(form(number), form(number), 2, dtype), np.array([number, number], dtype))


@pytest.mark.parametrize(("dtype", "number"), NOT_HELD)
@pytest.mark.parametrize("form", [lambda x: x, np.array])
def test_ends_that_do_not_fit(dtype, number, form):
    with pytest.raises(ValueError, match=re.escape(f"stop = {number!r} does not fit {np.dtype(dtype)}")):
        aicpu.linspace(0, form(number), 2, dtype)


@pytest.mark.parametrize(
    ("number", "rounded"),
    [
        (1 + 2**-8 + 2**-40, 1 + 2**-7),
        (1 + 2**-8, 1),
        (-(2**-134) - 2**-170, -(2**-133)),
        (2**100 + 2**92 + 1, 2**100 + 2**93),
    ],
)
def test_numbers_round_once_to_bfloat16(number, rounded):
    assert float(aicpu.linspace(number, 0, 2, ml_dtypes.bfloat16)[0]) == rounded


def test_numbers_in_a_deque_take_the_dtype_of_data():
    result = aicpu.scatter_elements(np.zeros(2, np.float32), deque([1]), deque([0.5]))
    assert_same(result, np.array([0, 0.5], np.float32))


def test_huge_ints_and_nan_fit_floats():
    assert aicpu.linspace(2**100, 0, 2, ml_dtypes.bfloat16)[0] == 2.0**100
    assert np.isnan(aicpu.scatter_elements(np.zeros(1, np.float16), [0], [np.nan]))
    assert aicpu.linspace(np.float32(0.5), ml_dtypes.bfloat16(1), 2).tolist() == [0.5, 1]


@pytest.mark.parametrize("updates", [np.ones(1), [np.float64(1)], DLPack(np.ones(1))])
def test_updates_with_a_dtype_are_never_cast(updates):
    with pytest.raises(ValueError, match=r"updates has dtype float64.*float32"):
        aicpu.scatter_elements(np.zeros(2, np.float32), [0], updates)


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([0.0], "x has dtype float64"),
        (np.empty(0), "x has dtype float64"),
        ([False], "x has dtype bool"),
        ([0, 2**63], r"x\[1\] = 9223372036854775808 does not fit int64"),
        ([-1, 2**70], r"x\[1\] = 1180591620717411303424 does not fit int64"),
        (np.array([0, 2**64 - 1], np.uint64), r"x\[1\] = 18446744073709551615 does not fit int64"),
        ([[0], [1, 2]], "x is not a rectangular array"),
        (["0"], "x has dtype <U1"),
        ([None], "x has dtype object"),
    ],
)
def test_bad_indices(x, cause):
    with pytest.raises(ValueError, match=cause):
        aicpu.invert_permutation(x)


@pytest.mark.parametrize("dtype", ["U2", object, np.longdouble, "i4,i4", ml_dtypes.float8_e5m2fnuz])
def test_unsupported_dtypes(dtype):
    data, cause = np.zeros(1, dtype), re.escape(f"dtype {np.dtype(dtype)}, which is not supported")
    with pytest.raises(ValueError, match=f"data has {cause}"):
        aicpu.scatter_elements(data, [0], data)
    with pytest.raises(ValueError, match=cause):
        aicpu.scatter_elements(data, [0], [1])
    with pytest.raises(ValueError, match=cause):
        aicpu.linspace(0, 1, 2, dtype)


@pytest.mark.parametrize("thing", [None, "012", b"012", {0: 1}, {0}, object(), iter([0]), len])
def test_what_is_no_array(thing):
    for name, call in [
        ("data", lambda: aicpu.scatter_elements(thing, [0], [0])),
        ("updates", lambda: aicpu.scatter_elements([0], [0], thing)),
        ("new_shape", lambda: aicpu.sparse_reshape([[0]], [1], thing)),
        ("repeats", lambda: aicpu.repeat_interleave([0], thing)),
        ("start", lambda: aicpu.linspace(thing, 1, 2)),
    ]:
        with pytest.raises(TypeError, match=f"{name} must be an array.*{type(thing).__name__}"):
            call()


@pytest.mark.parametrize("axis", [2, -3, 1000, 1001])
def test_axis_out_of_range(axis):
    with pytest.raises(ValueError) as error:
        aicpu.repeat_interleave([[1]], 2, axis)
    assert str(error.value) == f"RepeatInterleave: axis = {axis} is outside [-2, 1], the axes of x"


@pytest.mark.parametrize("axis", [0, 1000])
def test_a_scalar_has_no_axis(axis):
    with pytest.raises(ValueError, match=f"axis = {axis} is given, but x has rank 0"):
        aicpu.repeat_interleave(5, 2, axis)


def test_bad_options():
    with pytest.raises(ValueError, match="axis = 18446744073709551616"):
        aicpu.repeat_interleave([1], 2, 2**64)
    with pytest.raises(TypeError, match="axis must be an integer, not float"):
        aicpu.scatter_elements([1], [0], [1], 0.0)
    with pytest.raises(TypeError, match="reduction must be a string, not NoneType"):
        aicpu.scatter_elements([1], [0], [1], 0, None)
    for reduction in ("sum", "%s%n", "é", "add\0"):
        with pytest.raises(ValueError, match=rf"{reduction[:3]}.*none.*add.*mul.*min.*max"):
            aicpu.scatter_elements([1], [0], [1], 0, reduction)
    with pytest.raises(ValueError, match="num has dtype float64"):
        aicpu.linspace(0, 1, 5.0)
    with pytest.raises(ValueError, match="has dtype complex128"):
        aicpu.linspace(0, 1, 5, complex)


def test_a_result_too_large_to_allocate():
    with pytest.raises(MemoryError):
        aicpu.linspace(0, 1, 2**58)
    with pytest.raises(MemoryError):
        aicpu.repeat_interleave([1, 2], [2**57, 2**57])
    with pytest.raises(ValueError, match="RepeatInterleave"):
        aicpu.repeat_interleave([4, 5, 6], [2**63 - 1, 2**63 - 1, 4])


HIDDEN = np.ma.masked_equal([1, -9999], -9999)
MASKED_CALLS = {
    "data": lambda: aicpu.scatter_elements(HIDDEN, [0], [1]),
    "indices": lambda: aicpu.scatter_elements([0, 0], HIDDEN, 1),
    "updates": lambda: aicpu.scatter_elements([0], [0, 0], HIDDEN, 0, "add"),
    "x": lambda: aicpu.repeat_interleave([[HIDDEN], [HIDDEN]], 2),
    "repeats": lambda: aicpu.run_op("RepeatInterleave", [1, 2], HIDDEN),
    "stop": lambda: aicpu.linspace(0, [np.ma.masked], 2),
    "axis": lambda: aicpu.repeat_interleave([1], 2, np.ma.masked_array(0, True)),
    "out": lambda: aicpu.invert_permutation([1, 0], out=HIDDEN),
}


@pytest.mark.parametrize("name", MASKED_CALLS)
def test_a_masked_element_is_refused(name):
    with pytest.raises(ValueError, match=f"{name} has masked elements"):
        MASKED_CALLS[name]()


class Variable:
    """Like a variable of a netCDF file, which is read as a masked array."""

    def __array__(self, dtype=None, copy=None):
        return np.ma.masked_array([1, -9999], [False, True])


@pytest.mark.parametrize("x", [Variable(), [Variable()], UserList([Variable().__array__()])])
def test_a_mask_is_found_within_other_objects(x):
    with pytest.raises(ValueError, match="x has masked elements"):
        aicpu.repeat_interleave(x, 1)


def test_an_expanded_mask_is_read_once():
    x = np.ma.masked_array(np.broadcast_to(1, 2**40), np.broadcast_to(False, 2**40))
    assert aicpu.repeat_interleave(x, 0).size == 0


def test_integer_tensors_in_a_list_stay_exact():
    x = [DLPack(np.array(2**62 + 1)), DLPack(np.array(1, np.uint64))]
    assert_same(aicpu.repeat_interleave(x, 1), np.array([2**62 + 1, 1], np.uint64))


def test_a_mask_that_hides_nothing():
    x, out = np.ma.masked_array([1, 2, 0], False), np.ma.zeros(3, np.int64)
    assert_same(aicpu.invert_permutation(x), np.array([2, 0, 1]))
    assert aicpu.invert_permutation(x, out=out) is out
    assert out.tolist() == [2, 0, 1]


class Column:
    """Like an Arrow array of bools, which DLPack cannot describe."""

    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        raise TypeError("Bit-packed boolean data type not supported by DLPack.")

    def __array__(self, dtype=None, copy=None):
        return self.values


def test_what_dlpack_refuses_is_read_as_an_array():
    flags = np.array([True, False])
    assert_same(aicpu.repeat_interleave(Column(flags), 2), flags.repeat(2))
    assert_same(aicpu.run_op("RepeatInterleave", Column(flags), 2), flags.repeat(2))
    with pytest.raises(ValueError, match="x has masked elements"):
        aicpu.repeat_interleave(Column(HIDDEN), 2)
    with pytest.raises(ValueError, match="out cannot be written in place: Bit-packed"):
        aicpu.repeat_interleave(flags, 1, out=Column(flags.copy()))


class OnDevice(DLPack):
    """Labels a NumPy array's memory as that of another DLPack device."""

    def __init__(self, source, device):
        self.source, self.device = source, device

    def __dlpack__(self, **options):
        capsule = self.source.__dlpack__(**options)
        contents = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        device_offset = 40  # in DLManagedTensorVersioned
        ctypes.c_int32.from_address(contents(capsule, b"dltensor_versioned") + device_offset).value = self.device
        return capsule


@pytest.mark.parametrize("device", [3, 11, 13], ids=["pinned for CUDA", "pinned for ROCm", "managed"])
def test_host_memory_of_other_devices(device):
    require_dlpack_1()
    out = np.zeros(3, np.int64)
    aicpu.invert_permutation(OnDevice(np.array([1, 2, 0]), device), out=OnDevice(out, device))
    assert out.tolist() == [2, 0, 1]


def test_memory_on_a_gpu_is_refused():
    require_dlpack_1()
    with pytest.raises(ValueError, match="x cannot be read: it is not on the CPU"):
        aicpu.invert_permutation(OnDevice(np.array([0]), 2))


def test_a_list_that_holds_itself():
    endless = []
    endless += [endless, endless]
    with pytest.raises(ValueError, match="x is nested more than 64 deep"):
        aicpu.invert_permutation(endless)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("aicpu.linspace(np.zeros(10**7), 1, 5, 'f4')", "start has shape [10000000]"),
        ("aicpu.linspace(0, np.broadcast_to(1, 2**44), 5)", "stop has shape [17592186044416]"),
        ("aicpu.linspace([np.broadcast_to(0, 10**7)], 1, 5)", "start has shape [1, 10000000]"),
        ("aicpu.linspace(range(10**7), 1, 5)", "start has shape [10000000]"),
        ("aicpu.linspace(0, 1, np.zeros(10**7, 'u1'))", "num has shape [10000000]"),
        ("aicpu.run_op('LinSpace', 0, 1, range(10**7))", "num has shape [10000000]"),
        ("aicpu.run_op('InvertPermutation', [0], a=[range(2**20)] * 1000)", "1048576 items at most"),
        ("aicpu.run_op('RepeatInterleave', [1], 1, axis=np.zeros(10**6, int))", "axis has shape [1000000]"),
        ("aicpu.run_op('InvertPermutation', [0], a=np.broadcast_to(1, 2**44))", "1048576 items at most"),
        ("aicpu.run_op('InvertPermutation', [0], a=range(10**12))", "1048576 items at most"),
        ("aicpu.scatter_elements([0], np.broadcast_to(0, 2**44), 1)", "indices has"),
    ],
)
def test_a_huge_argument_is_refused_before_it_is_converted(call, cause):
    script = f"with pytest.raises(ValueError) as error: {call}\nassert {cause!r} in str(error.value)"
    assert peak_growth("import pytest", script) < 16 * 2**20


def test_a_range_too_long_for_memory_is_not_walked():
    with pytest.raises(MemoryError):
        aicpu.invert_permutation(range(2**50))
