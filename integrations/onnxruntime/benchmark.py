"""Times a graph network's layer in ONNX Runtime, without the plugin and with it, in turns."""

import argparse
import statistics
import time

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

NODES, EDGES, WIDTH = 50_000, 400_000, 64


def make_layer(weights: np.ndarray) -> bytes:
    """Each node sums the features at the sources of its edges, and multiplies them by the weights."""
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["x", "sources"], ["messages"]),
            helper.make_node("Expand", ["targets", "shape"], ["indices"]),
            helper.make_node("ScatterElements", ["zeros", "indices", "messages"], ["sums"], reduction="add"),
            helper.make_node("MatMul", ["sums", "weights"], ["y"]),
        ],
        "layer",
        [
            helper.make_tensor_value_info("x", TensorProto.FLOAT, [NODES, WIDTH]),
            helper.make_tensor_value_info("sources", TensorProto.INT64, [EDGES]),
            helper.make_tensor_value_info("targets", TensorProto.INT64, [EDGES, 1]),
        ],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [NODES, WIDTH])],
        [
            numpy_helper.from_array(np.array([EDGES, WIDTH]), "shape"),
            numpy_helper.from_array(np.zeros((NODES, WIDTH), np.float32), "zeros"),
            numpy_helper.from_array(weights, "weights"),
        ],
    )
    return bytes(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9).SerializeToString()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", help="the path of libaicpu_onnxruntime.so")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()

    random = np.random.default_rng(0)
    model = make_layer(random.standard_normal((WIDTH, WIDTH), np.float32))
    inputs = {
        "x": random.standard_normal((NODES, WIDTH), np.float32),
        "sources": random.integers(NODES, size=EDGES),
        "targets": random.integers(NODES, size=(EDGES, 1)),
    }
    sessions = []
    for has_plugin in (False, True):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = arguments.threads
        # Or one session's threads would spin through the start of the other's turn.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if has_plugin:
            options.register_custom_ops_library(arguments.plugin)
        sessions.append(onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]))

    # The arenas grow in the first two runs.
    if len({session.run(None, inputs)[0].tobytes() for session in sessions * 2}) != 1:
        raise SystemExit("the results differ")
    times: list[list[float]] = [[], []]
    for _ in range(arguments.rounds):
        for session, taken in zip(sessions, times, strict=True):
            start = time.perf_counter()
            session.run(None, inputs)
            taken.append(time.perf_counter() - start)
    without, with_plugin = (statistics.median(taken) * 1000 for taken in times)
    print(f"ONNX Runtime {onnxruntime.__version__}, {arguments.threads} threads, median of {arguments.rounds}")
    print(f"{without:.1f} ms without the plugin, {with_plugin:.1f} ms with it: {without / with_plugin:.2f}x, same bits")


if __name__ == "__main__":
    main()
