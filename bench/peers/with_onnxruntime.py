"""ONNX Runtime's forms of each op: a model of one node, with its input and output bound to our arrays."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnx import helper

from .cases import Array, Case
from .problem import Forms, as_bits, repeat_dims

VERSION = onnxruntime.__version__
_OPTIONS = onnxruntime.SessionOptions()
_OPTIONS.log_severity_level = 4  # an unsupported dtype raises an exception, and needs no log line too


def set_threads(count: int) -> None:
    _OPTIONS.intra_op_num_threads = count


def _node(op: str, inputs: list[Array], out: Array, **attributes: Any) -> Callable[[], Array]:
    @cache
    def prepare() -> tuple[Any, Any]:
        arrays = {f"x{i}": array for i, array in enumerate(inputs)} | {"y": out}
        types = {name: helper.np_dtype_to_tensor_dtype(array.dtype) for name, array in arrays.items()}
        infos = [helper.make_tensor_value_info(name, types[name], array.shape) for name, array in arrays.items()]
        graph = helper.make_graph(
            [helper.make_node(op, list(arrays)[:-1], ["y"], **attributes)], op, infos[:-1], infos[-1:]
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
        session = onnxruntime.InferenceSession(model.SerializeToString(), _OPTIONS, ["CPUExecutionProvider"])
        binding = session.io_binding()
        for name, array in arrays.items():
            bind = binding.bind_output if name == "y" else binding.bind_input
            bind(name, "cpu", 0, types[name], array.shape, array.ctypes.data)
        return session, binding

    def run() -> Array:
        session, binding = prepare()
        session.run_with_iobinding(binding)
        return out

    return run


def scatter(case: Case, out: Array, data: Array, indices: Array, updates: Array) -> Forms:
    if case.reduction == "mean":  # it would overwrite the cells
        return
    if case.reduction == "none":
        out, data, updates = map(as_bits, (out, data, updates))
    for dtype in ("int32", "int64"):
        inputs = [data, indices.astype(dtype, copy=False), updates]
        yield (
            f"ScatterElements, {dtype}",
            _node("ScatterElements", inputs, out, axis=case.axis, reduction=case.reduction),
        )


def repeat(case: Case, out: Array, x: Array, counts: Array) -> Forms:
    if case.pattern == "same":
        outer, count, inner = repeat_dims(case)
        source, target = as_bits(x).reshape(outer, 1, inner), as_bits(out).reshape(outer, count, inner)
        yield "Expand", _node("Expand", [source, np.array(target.shape)], target)
        yield "Tile", _node("Tile", [source, np.array([1, count, 1])], target)
        sources = np.repeat(np.arange(x.shape[case.axis], dtype=np.int32), count)
        yield "Gather", _node("Gather", [as_bits(x), sources], as_bits(out), axis=case.axis)


def invert(case: Case, out: Array, x: Array) -> Forms:
    # With `out` as the data too, nothing is copied first.
    yield "ScatterElements", _node("ScatterElements", [out, x, np.arange(len(out), dtype=case.dtype)], out)
