import numpy as np
import pytest
from support import REDUCTIONS, assert_same, scatter_inputs

import aicpu

onnxruntime = pytest.importorskip("onnxruntime")
helper = pytest.importorskip("onnx.helper")


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32, np.uint8])
@pytest.mark.parametrize("reduction", REDUCTIONS)
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_scatter_elements(dtype, reduction, axis):
    data, indices, updates = scatter_inputs(dtype, axis)
    inputs = {"data": data, "indices": indices - 3, "updates": updates}
    *infos, output = (
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in (inputs | {"y": data}).items()
    )
    node = helper.make_node("ScatterElements", list(inputs), ["y"], axis=axis, reduction=reduction)
    graph = helper.make_graph([node], "scatter", infos, [output])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    (expected,) = onnxruntime.InferenceSession(model.SerializeToString()).run(None, inputs)
    assert_same(aicpu.scatter_elements(**inputs, axis=axis, reduction=reduction), expected)
