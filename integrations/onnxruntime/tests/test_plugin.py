"""Runs models without the plugin and with it. AICPU_ONNXRUNTIME_PLUGIN is its path."""

import importlib
import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper

PLUGIN = os.environ["AICPU_ONNXRUNTIME_PLUGIN"]
OPSETS = range(11, 27)
INTEGERS = [np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64]
DTYPES = [*INTEGERS, np.float16, np.float32, np.float64, np.bool_, np.object_, ml_dtypes.bfloat16]
OUR_MESSAGE = r"ScatterElements: indices\[.*\] = 99 is outside"
onnxruntime.set_default_logger_severity(4)


def load(model, plugin=True, **settings):
    options = onnxruntime.SessionOptions()
    for name, value in settings.items():
        setattr(options, name, value)
    if plugin:
        options.register_custom_ops_library(PLUGIN)
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def scatter_model(dtype, index_dtype, opset=18, **attributes):
    """The runtime has no NumPy form of bfloat16, so that is cast from and to float32."""
    cast = dtype is ml_dtypes.bfloat16
    inner, outer, index = (
        helper.np_dtype_to_tensor_dtype(np.dtype(each)) for each in (dtype, np.float32 if cast else dtype, index_dtype)
    )
    nodes = [helper.make_node("ScatterElements", ["data", "indices", "updates"], ["y"], **attributes)]
    if cast:
        nodes = [
            *(helper.make_node("Cast", [name], [name + "16"], to=inner) for name in ("data", "updates")),
            helper.make_node("ScatterElements", ["data16", "indices", "updates16"], ["y16"], **attributes),
            helper.make_node("Cast", ["y16"], ["y"], to=outer),
        ]
    types = {"data": outer, "indices": index, "updates": outer, "y": outer}
    *inputs, y = (helper.make_tensor_value_info(name, each, None) for name, each in types.items())
    graph = helper.make_graph(nodes, "scatter", inputs, [y])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=9)


def parse(text):
    return onnx.parser.parse_model('<ir_version: 9, opset_import: ["": 18, "local": 1]>' + text)


def run(session, data, indices, updates):
    return session.run(None, {"data": data, "indices": indices, "updates": updates})[0]


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tolist() == expected.tolist() if actual.dtype == object else actual.tobytes() == expected.tobytes()


def values(random, dtype, shape):
    if dtype is np.object_:
        return random.choice(np.array(["", "a", "é\0z", "long enough for the heap"], object), shape)
    if dtype in INTEGERS or dtype is np.bool_:
        return random.integers(0 if dtype is np.bool_ else -100, 2 if dtype is np.bool_ else 100, shape).astype(dtype)
    return random.standard_normal(shape).astype(np.float32 if dtype is ml_dtypes.bfloat16 else dtype)


def random_inputs(random, dtype, index_dtype, shape, axis):
    counts = [random.integers(1, length + 1) for length in shape]
    counts[axis] = random.integers(1, 2 * shape[axis] + 1)
    indices = random.integers(-shape[axis], shape[axis], counts).astype(index_dtype)
    return values(random, dtype, shape), indices, values(random, dtype, counts)


def check(model, data, indices, updates, **settings):
    """The result is the runtime's own, and our kernel gave it."""
    ours = load(model, **settings)
    assert_same(run(ours, data, indices, updates), run(load(model, False, **settings), data, indices, updates))
    with pytest.raises(Exception, match=OUR_MESSAGE):
        run(ours, data, np.full_like(indices, 99), updates)


# Importing one op's module records its cases; collect_testcases would generate those of every op.
importlib.import_module("onnx.backend.test.case.node.scatterelements")
CASES = [case for case in onnx.backend.test.case.node._NodeTestCases if case.name.startswith("test_scatter_elements")]


def test_onnx_node_tests():
    assert len(CASES) >= 6
    for case in CASES:
        ((inputs, (expected,)),) = case.data_sets
        assert_same(run(load(case.model), *inputs), expected)


def runtimes_reductions(dtype, opset):
    if opset < 16:
        return [None]
    lacking = {np.object_: "mul min max", np.bool_: "min max", np.float16: "add mul"}.get(dtype, "")
    if dtype is ml_dtypes.bfloat16:
        lacking = "add mul min max"
    return [None, *(each for each in ("none", "add", "mul", "min", "max") if each not in lacking)]


@pytest.mark.parametrize("dtype", DTYPES)
def test_random_models_of_every_opset(dtype):
    random = np.random.default_rng(DTYPES.index(dtype))
    for opset in OPSETS[2 * (dtype is ml_dtypes.bfloat16) :]:
        reductions = runtimes_reductions(dtype, opset)
        for reduction in reductions if opset == 18 else [random.choice(reductions)]:
            for index_dtype in (np.int32, np.int64):
                shape = random.integers(1, 7, random.integers(1, 5))
                axis = int(random.integers(-len(shape), len(shape)))
                model = scatter_model(dtype, index_dtype, opset, axis=axis or None, reduction=reduction)
                check(model, *random_inputs(random, dtype, index_dtype, shape, axis), intra_op_num_threads=1)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("axis", [0, 1, 2])
def test_large_inputs(threads, axis):
    random = np.random.default_rng(axis)
    shape = (90, 80, 70)
    data, updates = values(random, np.float32, shape), values(random, np.float32, shape)
    model = scatter_model(np.float32, np.int64, axis=axis, reduction="add")
    check(model, data, random.integers(0, 70, shape), updates, intra_op_num_threads=threads)


def test_starts_no_thread():
    session = load(scatter_model(np.float32, np.int32), intra_op_num_threads=2)
    ones = np.ones((1024, 1024), np.float32)
    before = set(os.listdir("/proc/self/task"))
    run(session, ones, ones.astype(np.int32), ones)
    assert set(os.listdir("/proc/self/task")) <= before


@pytest.mark.parametrize("dtype", [np.float32, np.object_])
@pytest.mark.parametrize(
    ("shape", "counts", "axis"),
    [
        ((3, 0), (2, 0), 0),
        ((0,), (0,), 0),
        ((2, 3), (0, 2), 0),
        ((2, *[1] * 38, 3), (2, *[1] * 38, 4), -1),
        ((0,) * 40, (0,) * 40, 7),
    ],
)
def test_odd_shapes(dtype, shape, counts, axis):
    random = np.random.default_rng(0)
    size = int(np.prod(counts))
    data = values(random, dtype, int(np.prod(shape))).reshape(shape)
    inputs = data, np.arange(size).reshape(counts) % 3, values(random, dtype, size).reshape(counts)
    model = scatter_model(dtype, np.int64, axis=axis)
    assert_same(run(load(model), *inputs), run(load(model, False), *inputs))


@pytest.mark.parametrize("scalar", range(3))
def test_rank_0_counts_as_one_string(scalar):
    inputs = [np.array(["a"], object), np.int64([-1]), np.array(["b"], object)]
    inputs[scalar] = inputs[scalar].reshape(())
    y = run(load(scatter_model(np.object_, np.int64, reduction="add")), *inputs)
    assert (y.shape, y.item()) == (inputs[0].shape, "ab")


def test_strings_may_have_any_reduction_if_nothing_is_scattered():
    model = scatter_model(np.object_, np.int64, reduction="max")
    inputs = np.array(["a"], object), np.int64([]), np.array([], object)
    assert_same(run(load(model), *inputs), run(load(model, False), *inputs))


SMALL = np.float32([[1, 2], [3, 4], [5, 6]]), np.int64([[2, 0], [2, 1]]), np.float32([[10, 20], [30, 40]])
SIGNATURE = "main (float[N, 2] data, int64[M, 2] indices, float[M, 2] updates) => (float[?, ?] y)"
GRAPHS = {
    "subgraph": """{
        yes = Constant<value = bool {1}>()
        y = If(yes) <then_branch = a () => (float[?, ?] z) { z = ScatterElements(data, indices, updates) },
                     else_branch = b () => (float[?, ?] z) { z = Identity(data) }>
    }""",
    "loop": """{
        count = Constant<value = int64 {3}>()
        y = Loop(count, "", data) <body = a (int64 i, bool go, float[?, ?] x) => (bool more, float[?, ?] z) {
            more = Identity(go)
            z = ScatterElements<reduction = "add">(x, indices, updates)
        }>
    }""",
    "function": """{ y = local.Put<how = "mul">(data, indices, updates) }
        <domain: "local", opset_import: ["": 18]>
        Put <how> (a, b, c) => (z) { z = ScatterElements<reduction: string = @how>(a, b, c) }""",
    "in place": """{
        x = Neg(data)
        z = ScatterElements(x, indices, updates)
        y = Neg(z)
    }""",
    "data read later": """{
        x = Neg(data)
        z = ScatterElements(x, indices, updates)
        y = Sub(z, x)
    }""",
    "data as updates": """{
        x = Neg(updates)
        swapped = Constant<value = int64[2, 2] {1, 1, 0, 0}>()
        z = ScatterElements(x, swapped, x)
        y = ScatterElements(data, indices, z)
    }""",
}


@pytest.mark.parametrize("level", ["ORT_DISABLE_ALL", "ORT_ENABLE_ALL"])
@pytest.mark.parametrize("name", GRAPHS)
def test_graphs(name, level):
    level = getattr(onnxruntime.GraphOptimizationLevel, level)
    check(parse(SIGNATURE + GRAPHS[name]), *SMALL, graph_optimization_level=level)


def test_a_model_with_no_onnx_ops_needs_no_opset_for_them():
    model = onnx.parser.parse_model(
        """<ir_version: 9, opset_import: ["ai.onnx.ml": 1]>
        main (float[2] x) => (float[2] y) { y = ai.onnx.ml.Binarizer<threshold = 2.0>(x) }"""
    )
    assert load(model).run(None, {"x": np.float32([1, 3])})[0].tolist() == [0, 1]


def test_registering_twice_is_harmless():
    options = onnxruntime.SessionOptions()
    options.register_custom_ops_library(PLUGIN)
    options.register_custom_ops_library(PLUGIN)
    session = onnxruntime.InferenceSession(scatter_model(np.float32, np.int64).SerializeToString(), options)
    with pytest.raises(Exception, match=OUR_MESSAGE):
        run(session, SMALL[0], np.full_like(SMALL[1], 99), SMALL[2])


def test_shapes_are_inferred_downstream():
    model = parse(SIGNATURE + "{ z = ScatterElements(data, indices, updates) y = Transpose(z) }")
    assert load(model).get_outputs()[0].shape == [2, "N"]


def test_onnx_still_checks_types():
    with pytest.raises(Exception, match="Type Error"):
        load(scatter_model(np.float32, np.int8))


def test_a_model_saved_with_the_plugin_runs_without_it(tmp_path):
    path = str(tmp_path / "optimized.onnx")
    expected = run(load(scatter_model(np.float32, np.int64), optimized_model_filepath=path), *SMALL)
    assert_same(run(load(onnx.load(path), False), *SMALL), expected)


@pytest.mark.parametrize("reduction", ["min", "max"])
def test_any_nan_wins_and_a_tie_leaves_the_cell(reduction):
    session = load(scatter_model(np.float32, np.int64, reduction=reduction))
    assert np.isnan(run(session, np.float32([np.nan, 2]), np.int64([0, 1, 1]), np.float32([3, np.nan, 1]))).all()
    zeros = np.float32([0.0, -0.0])
    assert_same(run(session, zeros, np.int64([0, 1]), -zeros), zeros)


def test_sums_of_halves_are_rounded_once():
    session = load(scatter_model(np.float16, np.int64, reduction="add"))
    assert run(session, np.float16([2048]), np.int64([0, 0]), np.float16([1, 1])) == 2050


def test_messages():
    words = np.array(["a"], object)
    with pytest.raises(Exception, match="strings have no reduction max"):
        run(load(scatter_model(np.object_, np.int64, reduction="max")), words, np.int64([0]), words)
    with pytest.raises(Exception, match=r"INVALID_ARGUMENT.*ScatterElements: .*axis"):
        run(load(scatter_model(np.float32, np.int64, axis=2)), *SMALL)


@pytest.mark.parametrize("reduction", ["sum", "mean", "Add", ""])
def test_a_reduction_that_onnx_lacks_is_refused(reduction):
    with pytest.raises(Exception, match=f'ONNX has no reduction "{reduction}"'):
        load(scatter_model(np.float32, np.int64, reduction=reduction))


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    assert not copy.flags.aligned
    return copy


def test_unaligned_feeds_and_outputs():
    session = load(scatter_model(np.float64, np.int64, reduction="add"))
    feeds = {"data": np.arange(3.0), "indices": np.array([2, 2, 0]), "updates": np.array([10.0, 20, 30])}
    feeds = {name: unaligned(array) for name, array in feeds.items()}
    assert run(session, **feeds).tolist() == [30, 1, 32]

    y = unaligned(np.zeros(3))
    binding = session.io_binding()
    for name, array in feeds.items():
        binding.bind_cpu_input(name, array)
    binding.bind_output("y", "cpu", 0, y.dtype, y.shape, y.ctypes.data)
    session.run_with_iobinding(binding)
    assert y.tolist() == [30, 1, 32]


def test_external_data_that_leaves_the_indices_unaligned(tmp_path):
    model = scatter_model(np.float32, np.int64)
    constants = {"updates": np.arange(257, dtype=np.float32), "indices": np.arange(257)[::-1]}
    del model.graph.input[1:]
    model.graph.initializer.extend(onnx.numpy_helper.from_array(array, name) for name, array in constants.items())
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=True, location="weights")
    options = onnxruntime.SessionOptions()
    options.register_custom_ops_library(PLUGIN)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx", options, providers=["CPUExecutionProvider"])
    assert_same(session.run(None, {"data": np.zeros(257, np.float32)})[0], constants["updates"][::-1])


def test_the_size_of_the_librarys_pool_does_not_change_the_plan():
    script = """
from test_plugin import *
ones = np.ones((4096, 256), np.float32)
run(load(scatter_model(np.float32, np.int64, axis=1), intra_op_num_threads=2), ones, ones.astype(np.int64), ones)
"""

    def logged_plan(**variables):
        env = {**os.environ, "AICPU_LOG_LEVEL": "debug", **variables}
        command = [sys.executable, "-B", "-c", script]
        done = subprocess.run(command, cwd=os.path.dirname(__file__), env=env, capture_output=True, check=True)
        return [line for line in done.stderr.splitlines() if line.startswith(b"aicpu debug")]

    assert logged_plan(OMP_NUM_THREADS="1") == logged_plan(OMP_NUM_THREADS="64") != []


def test_it_is_self_contained():
    def output(*command):
        return subprocess.run([*command, PLUGIN], check=True, capture_output=True, text=True).stdout

    assert output("nm", "--dynamic", "--defined-only", "--format=just-symbols") == "RegisterCustomOps\n"
    needed = [line for line in output("readelf", "--dynamic").splitlines() if "NEEDED" in line]
    assert needed
    assert not [line for line in needed if "aicpu" in line or "onnxruntime" in line]
