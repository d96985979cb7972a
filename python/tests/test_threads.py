"""Daemon threads, and threads with little stack."""

import pytest
from support import run_python


@pytest.mark.parametrize(
    "call",
    [
        "aicpu.invert_permutation(x)",
        "aicpu.repeat_interleave(x, zeros)",
        "aicpu.invert_permutation(swapped)",
        "aicpu.invert_permutation(Sleepy())",
        "aicpu.repeat_interleave([1], 1, Sleepy())",
        "aicpu.linspace(0, 1, 2, Sleepy())",
    ],
    ids=["running", "inferring", "copying", "in __dlpack__", "in __index__", "in a dtype"],
)
def test_exit_while_a_daemon_thread_is_inside_a_call(call):
    script = f"""
        import sys, threading, time

        x = np.arange(100_000)
        swapped, zeros = x.astype(x.dtype.newbyteorder()), x * 0

        class Sleepy:
            def __dlpack__(self, **options):
                return time.sleep(0.001) or x[:1].__dlpack__(**options)
            def __index__(self):
                return time.sleep(0.001) or 0
            dtype = property(lambda self: time.sleep(0.001) or x.dtype)

        def work():
            while True:
                {call}
                started.set()

        class SlowExit:
            def __del__(self, sleep=time.sleep):
                sleep(0.05)  # the daemon thread asks for the GIL meanwhile

        started, sys.slow_exit = threading.Event(), SlowExit()
        threading.Thread(target=work, daemon=True).start()
        print(started.wait(60))
    """
    assert run_python(script) == "True\n"


@pytest.mark.parametrize("threads", [1, 4])
def test_a_stack_of_32_kib_is_enough(threads):
    script = f"""
        import os, threading
        import ml_dtypes

        rng = np.random.default_rng(9)
        calls = []
        for shape, axis, count in [((256, 512), 1, 512), ((2000, 64), 0, 4000), ((2**21,), 0, 2**20), ((9, 3), 0, 2)]:
            index_shape = (*shape[:axis], count, *shape[axis + 1 :])
            uniform, line = rng.integers(0, shape[axis], index_shape), rng.integers(0, shape[axis], count)
            for dtype, index in [("f4", uniform), ("f2", np.sort(uniform, axis)), ("bfloat16", line), ("i8", line)]:
                for reduction in ("none", "add", "mean"):
                    inputs = np.ones(shape[::-1], dtype).T, index, np.ones(index_shape, dtype)
                    calls.append((aicpu.scatter_elements, *inputs, axis, reduction))
                    calls.append((aicpu.scatter_elements, inputs[0].copy(), index, 1, axis, reduction))
        x = np.ones((512, 300), "f4")
        for view in (x, x.T, x[::2, ::3], x.astype(">f4")):
            calls += [(aicpu.repeat_interleave, view, rng.integers(0, 4, view.shape[axis]), axis) for axis in (0, 1)]
            calls += [(aicpu.repeat_interleave, view, 3), (aicpu.repeat_interleave, view, np.arange(view.size) % 3)]
        coordinates, permutation = rng.integers(0, 60, (3, 100_000)).T, rng.permutation(2**20)
        calls += [(aicpu.sparse_reshape, rows, [60] * 3, [-1, 40]) for rows in (coordinates, coordinates.copy())]
        calls += [(aicpu.invert_permutation, each) for each in (permutation, permutation[::-1], [np.uint8(1), 0])]
        calls += [(aicpu.linspace, 0, [99], 2**20, dtype) for dtype in ("f2", "f8", "i4")]

        def work():
            for op, *arguments in calls:
                op(*arguments)
            try:
                aicpu.scatter_elements(x, [512], 1)
            except ValueError:
                print("done")

        aicpu.set_num_threads({threads})
        threading.stack_size(max(32 * 1024, os.sysconf("SC_THREAD_STACK_MIN")))
        threading.Thread(target=work).start()
    """
    assert run_python(script) == "done\n"
