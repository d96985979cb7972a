"""run_op, infer_op and op_schema, on the built-in ops and on those of the folder `probes`."""

import dataclasses
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from forms import DLPack, backwards, fortran, read_only, strided, swapped, unaligned
from support import DTYPES, FLOAT8S, assert_same

import aicpu
from aicpu import Attribute, Port, TensorSpec, infer_op, op_schema, run_op

X = np.arange(6, dtype=np.float32).reshape(2, 3)


def floats(*values):
    return np.array(values, np.float32)


def offset(x):
    """Aligned for its dtype, but not for Eigen."""
    return np.concatenate([x.ravel()[:1], x.ravel()])[1:].reshape(x.shape)


def described(op="Describe", **attrs):
    text = run_op(op, out=np.empty(1000, np.uint8), **attrs).tobytes().decode()
    return dict(line.split("=") for line in text.splitlines())


@pytest.fixture(scope="module", autouse=True)
def probes():
    return aicpu.load(Path(__file__).with_name("probes"))


def test_loaded_ops_are_listed(probes):
    assert probes == [
        "Bump",
        "BumpInPlace",
        "Count",
        "Deal",
        "Describe",
        "DescribeWithNoProto",
        "Pick",
        "Positives",
        "PositivesInRange",
        "Scale",
    ]
    assert aicpu.op_names() == sorted(aicpu.op_names())
    assert {*probes, "LinSpace"} <= set(aicpu.op_names())


def test_built_in_ops_agree_with_their_functions():
    index = np.array([[1, 0, 1]], np.uint8)
    assert_same(
        run_op("ScatterElements", X, index, [[1, 2, 0.5]], reduction="add", include_self=0),
        aicpu.scatter_elements(X, index, [[1, 2, 0.5]], reduction="add", include_self=False),
    )
    assert_same(run_op("RepeatInterleave", X.T, index[0], axis=np.int8(0)), np.repeat(X.T, index[0], 0))
    assert_same(run_op("RepeatInterleave", DLPack(X), 2, axis=None), np.repeat(X, 2))
    assert_same(run_op("InvertPermutation", []), np.empty(0, np.int64))
    assert_same(run_op("LinSpace", 0, 1.5, 4), np.linspace(0, 1.5, 4))
    assert_same(run_op("LinSpace", 0, np.float32(3), 4), floats(0, 1, 2, 3))
    coordinates, shape = run_op("SparseReshape", np.array([[1, 2]], np.int32), [2, 3], [-1])
    assert_same(coordinates, np.array([[5]], np.int32))
    assert_same(shape, np.array([6]))


def test_a_built_in_op_writes_in_place():
    data = floats(0, 0, 0, 0)[::2]
    assert run_op("ScatterElements", data, [1], [5], out=data) is data
    assert_same(data, floats(0, 5))


@pytest.mark.parametrize(
    "form", [np.asarray, np.ndarray.tolist, DLPack, backwards, fortran, offset, read_only, strided, swapped, unaligned]
)
def test_a_kernel_takes_every_form(form):
    assert_same(run_op("Scale", form(X), 1, scale=2), X * 2 + 1)


@pytest.mark.parametrize("form", [np.asarray, backwards, fortran, offset, strided, swapped, unaligned])
def test_a_kernel_writes_every_form(form):
    out = form(np.ones_like(X))
    assert run_op("Scale", X, None, scale=2, out=out) is out
    np.testing.assert_array_equal(out, X * 2)


def test_an_input_may_be_out():
    x = X.copy()
    out = DLPack(x)
    assert run_op("Scale", x, scale=3, out=out) is out
    assert_same(x, X * 3)


def test_an_output_with_the_name_of_an_input_is_that_input_updated():
    x = floats(1, 2)
    assert_same(run_op("Bump", x, position=1), floats(1, 3))
    assert_same(run_op("Bump", read_only(x), position=0), floats(2, 2))
    assert_same(x, floats(1, 2))
    run_op("Bump", x, position=1, out=x)
    assert_same(x, floats(1, 3))


@pytest.mark.parametrize("form", [np.asarray, offset, strided, swapped, unaligned])
def test_an_op_with_no_output_writes_its_input(form):
    x = form(floats(1, 2))
    assert run_op("BumpInPlace", x, position=1) == ()
    assert x.tolist() == [1, 3]


def test_an_op_with_no_output_treats_a_pytorch_input_as_it_does_out():
    torch = pytest.importorskip("torch")
    x = torch.ones(2)
    loss = (torch.ones(2, requires_grad=True) * x).sum()
    run_op("BumpInPlace", x, position=1)
    assert x.tolist() == [1, 2]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with pytest.raises(ValueError, match="negated"):
        run_op("BumpInPlace", torch._neg_view(x), position=1)


def test_dynamic_ports():
    a, b = floats(1, 2), floats(3, 4)
    for results in (run_op("Deal", a, b, num=3), run_op("Deal", [a, b], out=[None, np.empty_like(a), None])):
        assert type(results) is tuple
        assert_same(np.stack(results), np.stack([a, b, a]))
    assert infer_op("Deal", a, output_count=2) == [TensorSpec(a.dtype, (2,))] * 2


def test_n_is_the_length_of_the_dynamic_input_and_dst_type_gives_an_open_dtype():
    assert_same(run_op("Count", [X, X, X], dst_type="uint32"), np.array(3, np.uint32))
    assert_same(run_op("Count", X, X, N=5, dst_type=np.int32), np.array(5, np.int32))
    assert_same(run_op("Count", X), np.array(1, np.int32))


def test_python_ints_become_int32_if_the_kernel_refuses_int64():
    assert_same(run_op("Pick", [5, 6, 7], 2), np.array(7, np.int64))
    for position in np.int64(2), 2**31:
        with pytest.raises(ValueError, match=r"position must be int32$"):
            run_op("Pick", X, position)
    with pytest.raises(ValueError, match=r"must be int32; and with Python's ints as int32, .*position is too large"):
        run_op("Pick", X, 6)


def test_none_among_the_inputs_is_told_what_it_needs():
    with pytest.raises(
        TypeError, match=r"position is None, but only the last .* the value that its absence stands for"
    ):
        run_op("Pick", X, None, X)


def test_an_output_with_unknown_dims_is_sized_by_its_range():
    assert infer_op("PositivesInRange", X) == [TensorSpec(X.dtype, (None,))]
    for out in None, [None]:
        assert_same(run_op("PositivesInRange", X - 2, out=out), floats(1, 2, 3))
    assert_same(run_op("PositivesInRange", X - 2, out=np.empty(3, np.float32)), floats(1, 2, 3))


def test_a_result_has_the_dims_that_the_kernel_set():
    x = floats(1, -2, 3)
    assert infer_op("Positives", x) == [TensorSpec(x.dtype, (None,))]
    assert_same(run_op("Positives", x, out=np.empty_like(x)), floats(1, 3))
    memory = np.empty_like(x)
    start = run_op("Positives", x, out=DLPack(memory))
    assert start.tolist() == [1, 3] and not np.shares_memory(start, memory)


def test_a_rule_does_not_judge_a_call_with_out():
    assert_same(run_op("Scale", X[None], scale=1, out=np.empty_like(X[None])), X[None])


def test_attributes_take_their_defaults():
    found = described(undeclared=4)
    assert [found[name] for name in ("count", "scale", "mode", "axes", "undeclared")] == [
        "7",
        "1.5",
        "fast",
        "0,1,",
        "4",
    ]


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("count", np.uint8(3), "3"),
        ("count", np.array(3), "3"),
        ("count", np.float64, "11"),
        ("count", None, "7"),
        ("exclusive", 1, "1"),
        ("exclusive", np.True_, "1"),
        ("scale", 2, "2"),
        ("scale", 10**20, "1e+20"),
        ("scale", np.float16(0.5), "0.5"),
        ("scale", -np.inf, "-inf"),
        ("mode", "%s é", "%s é"),
        ("dtype", np.dtype(np.int8), "2"),
        ("dtype", ml_dtypes.bfloat16, "27"),
        ("dtype", "qint8", "18"),
        ("dtype", "f8", "11"),
        ("dtype", 9, "9"),
        ("axes", range(3), "0,1,2,"),
        ("axes", np.array([4, 5], np.int32), "4,5,"),
        ("axes", [], ""),
        ("weights", (1, 2), "1,2,"),
        ("weights", [1, 0.5], "1,0.5,"),
        ("weights", [0.1, float("nan")], "0.1,nan,"),
        ("flags", [True], "1,"),
        ("flags", [1, 0], "1,0,"),
        ("words", ["a", "b"], "a,b,"),
        ("words", [], ""),
        ("dtypes", ["bool", np.float16], "12,1,"),
        ("dtypes", [np.float16, "bool"], "1,12,"),
        ("rows", [[], [2, 3]], "2,3,"),
        ("table", X.T, "0,3,1,4,2,5,"),
    ],
)
def test_attributes_take_their_declared_kind(name, value, read):
    assert described(**{name: value})[name] == read


def test_with_no_schema_a_getter_gives_the_exact_value():
    found = described("DescribeWithNoProto", count=2.0, scale=2, exclusive=True, dtype=np.int8, weights=[1, 0.5])
    assert found == {"count": "2", "scale": "2", "exclusive": "1", "dtype": "2", "weights": "1,0.5,"}


REFUSALS = {
    "unknown op; the name must be": lambda: run_op("Missing", X),
    "the kernel wants float32": lambda: run_op("Scale", X.astype(np.float16)),
    "the rule wants a matrix at most": lambda: run_op("Scale", X[None]),
    r"no shape rule.*out=": lambda: run_op("Describe"),
    r"kernel but no shape rule.*out=": lambda: run_op("DescribeWithNoProto"),
    r"leaves the shape \(None,\) of output 0 unknown.*out=": lambda: run_op("Positives", X),
    "number of its outputs is not fixed.*out=": lambda: run_op("Deal", X),
    "cannot have 1000000000 outputs": lambda: run_op("Deal", X, num=10**9),
    r"out is float32 \[3\], but the output must be float32 \[2, 3\]": lambda: run_op("Scale", X, out=floats(1, 2, 3)),
    "out cannot be written in place: it is read-only": lambda: run_op("Scale", X, out=read_only(X)),
    "x cannot be written in place": lambda: run_op("BumpInPlace", read_only(X), position=0),
    r"output 1 overlaps output 0": lambda: run_op("Deal", X, out=[X.copy()] * 2),
    "needs 3 inputs .*, but has 4": lambda: run_op("ScatterElements", X, [[0]], [[1]], 1),
    "needs 1 input .*, but has 2": lambda: infer_op("InvertPermutation", [0], [0]),
    "y has dtype float32, but must be int64": lambda: run_op("InvertPermutation", [0], out=floats(0)),
    "attribute mode is unknown": lambda: run_op("ScatterElements", X, [[0]], [[1]], mode="add"),
    "attribute count is a float": lambda: described("DescribeWithNoProto", count=2.5),
    "cannot read it exactly": lambda: described("DescribeWithNoProto", count=2.0**24 + 1),
    "attribute scale is an int": lambda: described("DescribeWithNoProto", scale=2**24 + 1),
    "table has masked elements": lambda: described(table=np.ma.masked_equal(X, 1)),
    "x has dtype timedelta64": lambda: run_op("Scale", X.astype("m8[s]"), out=X.copy()),
    "has 2 outputs, but out has 1": lambda: run_op("SparseReshape", [[0]], [1], [1], out=np.empty((1, 1), int)),
    "Scale: the op has 1 input at least, but the call has 0": lambda: run_op("Scale", out=X.copy()),
    "position is required": lambda: run_op("Bump", X),
    "attribute scael is unknown.*did you mean scale": lambda: run_op("Scale", X, scael=2),
    "attribute colour is unknown": lambda: run_op("InvertPermutation", [0], colour=1),
    "count is a float, but must be an int": lambda: described(count=2.5),
    "exclusive is an int, but must be a bool": lambda: described(exclusive=2),
    "count = 9223372036854775808 does not fit int64": lambda: described(count=2**63),
    r"scale = 1e\+39 does not fit float32": lambda: described(scale=1e39),
    "dtype = 'float99' is no dtype": lambda: described(dtype="float99"),
    r"updates\[0\] = 2.5 does not fit int64": lambda: run_op("ScatterElements", np.array([1]), [0], [2.5]),
    "kernel but no schema": lambda: op_schema("DescribeWithNoProto"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("name must be a string, not NoneType", lambda: run_op(None)),
        ("x must be an array, a list or a number, not str", lambda: run_op("Scale", "text")),
        ("attribute count must be a number.*not dict", lambda: described(count={})),
        (r"attribute axes must be .*items of int and str", lambda: described(axes=[1, "a"])),
        (r"attribute rows must be .*items of float", lambda: described(rows=[[0.5]])),
        (r"attribute scale must be .*not type", lambda: described(scale=np.float16)),
    ],
)
def test_wrong_types(message, call):
    with pytest.raises(TypeError, match=message):
        call()


def test_schemas():
    indices = ("int32", "int64")
    assert op_schema("InvertPermutation") == aicpu.Schema(
        inputs=(Port("x", "one", indices, None),), outputs=(Port("y", "one", indices, "x"),), attrs=()
    )
    assert op_schema("Scale").inputs[1] == Port("bias", "optional", ("float32", "float16"), None)
    assert op_schema("Scale").attrs == (Attribute("scale", "float", False, 0.1),)
    assert op_schema("Bump").attrs == (Attribute("position", "int", True, None),)
    assert op_schema("Deal").outputs[0].arity == "dynamic"
    attrs = {attr.name: (attr.kind, attr.default) for attr in op_schema("Describe").attrs}
    assert attrs["dtype"] == ("dtype", "int32")
    assert attrs["axes"] == ("list[int]", (0, 1))
    assert attrs["rows"] == ("list[list[int]]", ())
    with pytest.raises(dataclasses.FrozenInstanceError):
        op_schema("Scale").attrs = ()


@pytest.mark.parametrize("dtype", DTYPES + FLOAT8S)
def test_each_dtype_has_the_name_of_its_arrays(dtype):
    assert dtype.name in op_schema("RepeatInterleave").inputs[0].dtypes
    assert infer_op("RepeatInterleave", np.ones(1, dtype), 2) == [TensorSpec(dtype, (2,))]


def test_a_loaded_kernel_is_refused_arrays_that_the_library_lacks():
    with pytest.raises(ValueError, match="x has dtype object, which is not supported"):
        run_op("Scale", X.astype(object).T, out=X.copy())
