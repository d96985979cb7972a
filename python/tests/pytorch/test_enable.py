import os
import subprocess
import sys
import textwrap
import threading

import pytest
import torch

import aicpu.torch

from .outcomes import assert_same_bits, compare, counting


def add_rows(edges=6, width=4):
    index = torch.arange(edges) % 3
    return torch.zeros(3, width).index_add(0, index, torch.ones(edges, width))


def is_served(edges=6):
    with counting() as served:
        add_rows(edges)
    return served == {"index_add": 1}


def run_python(code):
    result = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result


def test_blocks_restore_the_state_before():
    assert not is_served()
    with aicpu.torch.enable(min_elements=25):
        assert not is_served(6) and is_served(7)
        with aicpu.torch.enable(min_elements=24):
            assert is_served(6)
            with aicpu.torch.disable():
                assert not is_served(7)
            assert is_served(6)
        assert not is_served(6) and is_served(7)
    assert not is_served(7)


def test_a_call_takes_effect_at_once_and_may_be_repeated():
    aicpu.torch.enable()
    aicpu.torch.enable()
    assert is_served(100_000)
    aicpu.torch.disable()
    aicpu.torch.disable()
    assert not is_served(100_000)


def test_by_default_a_small_scatter_goes_to_pytorch():
    with counting() as served, aicpu.torch.enable():
        for count in (8, 8000):
            torch.zeros(count).scatter_add_(0, torch.arange(count), torch.ones(count))
    assert served == {"scatter_add": 1}


def test_min_elements_is_checked():
    with pytest.raises(ValueError, match="min_elements must not be negative, but is -1"):
        aicpu.torch.enable(-1)
    with pytest.raises(TypeError):
        aicpu.torch.enable(2.5)
    with aicpu.torch.enable(10**30):
        assert not is_served()


@pytest.mark.parametrize("width", [1, 3, 8, 64, 100])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int64])
def test_large_calls_have_pytorchs_bits(width, dtype):
    index = torch.randint(1000, (30_000,))
    data, rows = (torch.randn(1000, width) * 9).to(dtype), (torch.randn(30_000, width) * 9).to(dtype)
    expanded = index[:, None].expand_as(rows)
    calls = {
        "index_add": lambda: data.index_add(0, index, rows),
        "scatter_add": lambda: data.clone().scatter_add_(0, expanded, rows),
        "scatter_reduce": lambda: data.scatter_reduce(0, expanded, rows, "amax", include_self=False),
        "index_select": lambda: data.index_select(0, index),
        "index": lambda: data[index - 500],
        "gather": lambda: data.gather(0, expanded),
    }
    for op, call in calls.items():
        assert compare(call)[1] == {op: 1}


@pytest.mark.parametrize("row_bytes", [1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 1000])
def test_rows_of_any_length_are_gathered(row_bytes):
    table, index = torch.randint(256, (50, row_bytes + 1), dtype=torch.uint8)[:, 1:], torch.randint(50, (1100,))
    assert compare(lambda: table[index])[1] == {"index": 1}


@pytest.mark.parametrize("bad", [-1, 1000])
def test_a_bad_index_in_a_large_call_raises_pytorchs_error(bad):
    index, rows = torch.randint(1000, (30_000,)), torch.ones(30_000, 16)
    index[20_000] = bad
    expanded = index[:, None].expand_as(rows)
    for call in (
        lambda: torch.zeros(1000).scatter_add_(0, index, rows[:, 0]),
        lambda: torch.zeros(1000, 16).scatter(0, expanded, rows),
        lambda: torch.zeros(1000, 16).index_select(0, index),
    ):
        expected, served = compare(call)
        assert expected.error is not None and not served

    def rows_after_failure():
        data = torch.zeros(1000, 16)
        with pytest.raises((RuntimeError, IndexError)):
            data.index_add_(0, index, rows)
        return data

    compare(rows_after_failure)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x.scatter_add_(0, x % 2, x),
        lambda x: x.scatter_(0, x, x.clone()),
        lambda x: x[:4].index_add_(0, torch.tensor([3, 2]), x[3:5]),
        lambda x: x[:4].scatter_add_(0, torch.tensor([3, 2]), x.flip(0)[:2]),
        lambda x: x[4:].scatter_add_(0, torch.tensor([3, 2]), x[:5]),
        lambda x: x[::2].index_add_(0, torch.tensor([1, 2, 3]), x[::2][:3]),
        lambda x: x[::2].index_add_(0, torch.tensor([1, 2, 3]), x[1::2][:3]),
        lambda x: x.index_put_((torch.arange(8).flip(0),), x),
        lambda x: x.scatter_(0, x[2:4], 7),
        lambda x: x[:1].expand(3).index_add_(0, torch.tensor([1]), torch.tensor([5])),
        lambda x: x[:1].expand(3).index_put_((torch.tensor([1]),), torch.tensor([5])),
    ],
)
def test_tensors_that_share_memory(call):
    compare(lambda: call(torch.arange(8)))


def test_results_are_more_accurate_where_pytorch_rounds_or_wraps():
    index = torch.zeros(3000, dtype=torch.int64)
    with aicpu.torch.enable(0):
        total = torch.zeros(1, dtype=torch.float16).index_add(0, index, torch.ones(3000, dtype=torch.float16))
        hundreds = torch.full((3000,), 100, dtype=torch.int8)
        mean = hundreds[:1].scatter_reduce(0, index, hundreds, "mean")
    assert (total.item(), mean.item()) == (3000, 100)


def test_a_copy_on_write_keeps_its_original():
    original = torch.zeros(3)
    with aicpu.torch.enable():
        torch._lazy_clone(original).index_add_(0, torch.tensor([1]), torch.ones(1))
    assert original.tolist() == [0, 0, 0]


def test_a_subclass_sees_only_its_own_calls():
    seen = []

    class Watched(torch.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return super().__torch_function__(func, types, args, kwargs)

    data = torch.zeros(3).as_subclass(Watched)
    with aicpu.torch.enable():
        result = data.index_add(0, torch.tensor([1]), torch.ones(1)).index_add_(0, torch.tensor([1]), torch.ones(1))
    assert seen == ["index_add", "index_add_"]
    assert type(result) is Watched and result.tolist() == [0, 2, 0]


def layer(x, index):
    rows = x[index] * x.index_select(0, index.flip(0))
    return torch.zeros_like(x).scatter_reduce(0, index[:, None].expand_as(rows), rows, "amax").index_add(0, index, rows)


def second_derivative(x, index):
    x = x.clone().requires_grad_()
    (first,) = torch.autograd.grad(layer(x, index).square().sum(), x, create_graph=True)
    return torch.autograd.grad(first.sum(), x)[0]


def in_deterministic_mode(x, index):
    torch.use_deterministic_algorithms(True)
    try:
        return layer(x, index)
    finally:
        torch.use_deterministic_algorithms(False)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize(
    "transformed",
    [
        second_derivative,
        in_deterministic_mode,
        lambda x, index: torch.func.jvp(lambda x: layer(x, index), (x,), (x.cos(),))[1],
        lambda x, index: torch.vmap(torch.func.grad(lambda x: x[index].index_add(0, index, x[index]).sum()))(x.mT),
        lambda x, index: torch.jit.script(layer)(x, index),
        lambda x, index: torch.inference_mode()(layer)(x, index).clone(),
        torch.autocast("cpu")(layer),
    ],
)
def test_what_lies_above_the_kernels_works_as_before(transformed):
    x, index = torch.randn(5, 3), torch.randint(5, (20,))
    expected = transformed(x, index)
    with counting() as served, aicpu.torch.enable(0):
        assert_same_bits(transformed(x, index), expected)
    assert served


def test_autograd_notices_a_write():
    x = torch.ones(3, requires_grad=True)
    y = x.exp()
    with aicpu.torch.enable():
        y.index_add_(0, torch.tensor([0]), torch.ones(1))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_switching_while_another_thread_calls():
    stop, sums = threading.Event(), set()

    def work():
        while not stop.is_set():
            sums.add(add_rows().sum().item())

    thread = threading.Thread(target=work)
    with aicpu.torch.enable():
        thread.start()
        for least in range(200):
            with aicpu.torch.enable(least):
                add_rows()
        stop.set()
        thread.join()
    assert sums == {24}


def test_it_is_silent_starts_no_thread_and_works_in_forked_workers():
    result = run_python("""
        import os, sys
        import aicpu
        assert "torch" not in sys.modules
        import torch
        torch.set_num_threads(3)
        index, rows = torch.randint(5000, (100_000,)), torch.randn(100_000, 32)
        expected = torch.zeros(5000, 32).index_add(0, index, rows)
        threads = len(os.listdir("/proc/self/task"))

        import aicpu.torch
        aicpu.set_num_threads(8)
        aicpu.torch.enable()

        def is_served_and_right(_=None):
            before = aicpu.torch.served_calls()["index_add"]
            result = torch.zeros(5000, 32).index_add(0, index, rows)
            return torch.equal(result, expected) and aicpu.torch.served_calls()["index_add"] == before + 1

        assert is_served_and_right()
        assert torch.equal(aicpu.torch.scatter_elements(torch.zeros(5000, 32), index, rows, 0, "add"), expected)
        aicpu.torch.repeat_interleave(rows, index % 3, 0)
        aicpu.torch.gather_scatter(expected, index, rows, index)
        assert len(os.listdir("/proc/self/task")) == threads

        import warnings
        warnings.filterwarnings("ignore", "This DataLoader will create|.*use of fork")
        loader = torch.utils.data.DataLoader(
            range(4), num_workers=2, collate_fn=is_served_and_right, multiprocessing_context="fork", timeout=60
        )
        assert list(loader) == [True] * 4
    """)
    assert (result.stdout, result.stderr) == ("", "")


@pytest.mark.parametrize(
    ("stand_in", "message"),
    [
        ("types.SimpleNamespace(__version__='2.9.1+cpu')", "needs PyTorch 2.10 or later, but this is 2.9.1+cpu"),
        ("None", "needs PyTorch. Install the extra aicpu[torch]."),
    ],
)
def test_an_old_or_missing_pytorch_gets_a_clear_error(stand_in, message):
    result = run_python(f"""
        import sys, types
        sys.modules["torch"] = {stand_in}
        try:
            import aicpu.torch
        except ImportError as error:
            print(error)
    """)
    assert result.stdout == f"aicpu.torch {message}{os.linesep}"
