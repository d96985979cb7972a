"""The five functions on tensors."""

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad, gradcheck, gradgradcheck

import aicpu
import aicpu.torch as ours

from .outcomes import assert_same_bits

REDUCTIONS = {"add": "sum", "mul": "prod", "mean": "mean", "min": "amin", "max": "amax"}


def leaf(*shape, dtype=torch.float64):
    return torch.randn(shape, dtype=dtype, requires_grad=True)


@pytest.mark.parametrize(
    ("function", "args"),
    [
        ("scatter_elements", (np.zeros((2, 3)), [[2], [-3]], [[7], [8]], 1)),
        (
            "scatter_elements",
            (np.ones((2, 3), np.float32), np.int8([0, -1, 0]), np.ones((2, 3), np.float32), -1, "add"),
        ),
        ("scatter_elements", (np.ones((2, 3), np.uint8), 1, 255)),
        ("scatter_elements", (np.ones((2, 3)), [], 5)),
        ("scatter_elements", (np.float32(2), 0, 3, 0, "mul")),
        ("scatter_elements", (np.zeros(2, np.float16), [0, 1], [1 + 2**-11 + 2**-40, 2**-25 + 2**-60])),
        ("scatter_elements", (np.zeros(2, np.uint64), [0, 1], [2**64 - 1, 3.0])),
        ("repeat_interleave", (np.arange(6).reshape(2, 3).T, 2)),
        ("repeat_interleave", (np.arange(6).reshape(2, 3)[::-1], np.uint8([1, 0, 2]), -1)),
        ("repeat_interleave", (np.float32(3), [2])),
        ("sparse_reshape", (np.int32([[0, 1], [1, 2]]), [2, 3], [3, -1])),
        ("sparse_reshape", ([], [2, 3], [6])),
        ("invert_permutation", (np.int32([2, 0, 1]),)),
        ("invert_permutation", ([],)),
        ("linspace", (-1, np.float32(0.1), 7)),
    ],
)
def test_they_agree_with_those_on_arrays(function, args):
    expected, actual = getattr(aicpu, function)(*args), getattr(ours, function)(*args)
    if function != "sparse_reshape":
        expected, actual = [expected], [actual]
    for array, tensor in zip(expected, actual, strict=True):
        np.testing.assert_array_equal(tensor.numpy(), array, strict=True)


def test_bfloat16():
    ones = torch.ones(1000, dtype=torch.bfloat16)
    assert_same_bits(ours.scatter_elements(ones[:1], [0] * 1000, ones, reduction="add"), ones[:1] * 1001)
    assert_same_bits(ours.repeat_interleave(ones[:2], 500), ones)
    assert_same_bits(ours.linspace(0, 1, 3, torch.bfloat16), torch.tensor([0, 0.5, 1], dtype=torch.bfloat16))


def test_lazy_signs_are_resolved():
    x = torch.tensor([1 + 2j])
    assert ours.repeat_interleave(x.conj(), 2).tolist() == [1 - 2j] * 2
    assert ours.scatter_elements([1.0], [0], x.conj().imag, reduction="add").tolist() == [-1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ours.scatter_elements([1.0], [1], [2]), ValueError, r"indices\[0\] = 1 is outside \[-1, 0\]"),
        (lambda: ours.scatter_elements([1.0], [0.0], [2]), ValueError, "indices"),
        (lambda: ours.scatter_elements([1.0], [0], torch.tensor([2])), ValueError, "updates"),
        (lambda: ours.scatter_elements([1.0], [0], [2], reduction="sum"), ValueError, "reduction"),
        (lambda: ours.scatter_elements([1.0], [0], [2], axis=1), ValueError, "axis = 1 is out of range"),
        (lambda: ours.scatter_elements([1.0], [0], [2], axis=0.0), TypeError, "axis must be an integer"),
        (lambda: ours.scatter_elements([1.0], [0], [2], include_self="no"), TypeError, "include_self must be a bool"),
        (lambda: ours.scatter_elements(None, [0], [2]), TypeError, "data must be a tensor"),
        (lambda: ours.scatter_elements([1], [0], 2.5), ValueError, "updates holds 2.5, which torch.int64 cannot"),
        (lambda: ours.scatter_elements(torch.ones(1).half(), [0], 65520), ValueError, "updates holds 65520"),
        (
            lambda: ours.scatter_elements([1.0], torch.zeros(1, device="meta"), 2),
            ValueError,
            "indices is on the device",
        ),
        (lambda: ours.repeat_interleave(torch.eye(2).to_sparse(), 2), ValueError, "x has the layout"),
        (lambda: ours.repeat_interleave([1], -1), ValueError, "repeats"),
        (lambda: ours.repeat_interleave([1], 2, axis=1000), ValueError, "axis = 1000 is out of range"),
        (lambda: ours.invert_permutation([0, 0]), ValueError, "InvertPermutation"),
        (lambda: ours.sparse_reshape([[0]], [2], np.uint64([2**64 - 1])), ValueError, "SparseReshape"),
        (lambda: ours.linspace(0, 1, 0), ValueError, "num"),
        (lambda: ours.linspace(0, torch.tensor(-1), 2, torch.uint8), ValueError, "stop holds -1"),
        (lambda: ours.linspace(0, 1, 2, "float32"), TypeError, "dtype must be one of PyTorch's"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("include_self", [True, False])
@pytest.mark.parametrize("reduction", ["none", *REDUCTIONS])
def test_scatter_gradients(reduction, include_self):
    narrow_negative_and_small = torch.tensor([[0, -1], [0, 2], [-4, 2]], dtype=torch.int8)
    for indices, axis, updates in [
        (narrow_negative_and_small, 0, leaf(4, 3)),
        ([2, -1, 0], -1, leaf(4, 3)),
        (1, 0, leaf()),
    ]:
        if reduction in ("min", "max") and updates.dim() == 0:
            indices = [1]

        def scatter(data, updates):
            return ours.scatter_elements(data, indices, updates, axis, reduction, include_self=include_self)  # noqa: B023

        inputs = leaf(4, 3), updates
        assert gradcheck(scatter, inputs, fast_mode=True, check_batched_grad=True)
        assert gradgradcheck(scatter, inputs, fast_mode=True)


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
def test_products_have_gradients_at_zeros(dtype):
    data = torch.tensor([2, 0, 0, 3, 5], dtype=dtype, requires_grad=True)
    updates = torch.tensor([0, 3, 2, 0, 4, 0, 0, 0], dtype=dtype)
    updates = (updates * (1 + 1j) if dtype.is_complex else updates).requires_grad_()

    def scatter(data, updates):
        return ours.scatter_elements(data, [0, 0, 1, 2, 2, 3, 3, 3], updates, reduction="mul")

    assert gradcheck(scatter, (data, updates)) and gradgradcheck(scatter, (data, updates))


@pytest.mark.parametrize("include_self", [True, False])
@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_ties_and_zeros_have_pytorchs_gradients(reduction, include_self):
    data, updates = (torch.randint(3, shape).double().requires_grad_() for shape in [(9, 4), (20, 4)])
    indices, grad = torch.randint(8, (20, 4)), torch.randn(9, 4).double()
    expected = data.scatter_reduce(0, indices, updates, REDUCTIONS[reduction], include_self=include_self)
    actual = ours.scatter_elements(data, indices, updates, 0, reduction, include_self=include_self)
    torch.testing.assert_close(*(torch.autograd.grad(y, (data, updates), grad) for y in (actual, expected)))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_forward_mode_is_refused():
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="forward mode"):
        ours.repeat_interleave(forward_ad.make_dual(torch.ones(2), torch.ones(2)), 2)


def test_an_empty_scatter_has_gradients():
    data, updates = leaf(2), leaf(0)
    gradients = torch.autograd.grad(ours.scatter_elements(data, [], updates, reduction="max").sum(), (data, updates))
    assert [gradient.tolist() for gradient in gradients] == [[1, 1], []]


@pytest.mark.parametrize(("repeats", "axis"), [(2, None), (0, 1), (3, -2), ([2], 1), ([2, 0, 1], -1), ([1] * 6, None)])
def test_repeat_gradients(repeats, axis):
    def repeat(x):
        return ours.repeat_interleave(x, repeats, axis)

    assert gradcheck(repeat, leaf(2, 3)) and gradgradcheck(repeat, leaf(2, 3))


@pytest.mark.parametrize(
    ("op", "args"),
    [
        *(
            ("scatter_elements", (leaf(4, 3), torch.tensor([[0, -1], [0, 2]]), leaf(2, 3), 0, reduction, False))
            for reduction in ("none", "mul", "mean", "max")
        ),
        ("repeat_interleave", (leaf(2, 3), torch.tensor([2, 0, 1]), 1)),
        ("repeat_evenly", (leaf(2, 3), 2, 0)),
        ("sparse_reshape", (torch.tensor([[0, 1], [1, 2]]), torch.tensor([2, 3]), torch.tensor([3, 1, -1]))),
        ("invert_permutation", (torch.tensor([2, 0, 1]),)),
        ("linspace", (torch.tensor(0.0), torch.tensor(1.0), 5)),
    ],
)
def test_opcheck(op, args):
    torch.library.opcheck(getattr(torch.ops.aicpu, op).default, args)


def every_function(x, order):
    rows = ours.scatter_elements(x, ours.invert_permutation(order), x * 2, 0, "max")
    rows = ours.scatter_elements(rows, [0], 0.5, -1) + ours.linspace(0, 1, x.shape[1], x.dtype)
    coordinates, _ = ours.sparse_reshape(order[:, None], [4], [2, -1])
    return ours.repeat_interleave(rows * coordinates[:, 1:], 2).sum() + ours.repeat_interleave(rows, order, 0).sum()


@pytest.mark.parametrize("in_dims", [(0, None), (2, None), (None, 0), (1, 0)])
def test_vmap_of_values_and_gradients(in_dims):
    samples = [torch.randn(4, 3) for _ in range(2)], [torch.randperm(4) for _ in range(2)]
    samples = [parts if dim is not None else parts[:1] * 2 for parts, dim in zip(samples, in_dims, strict=True)]
    batch = [parts[0] if dim is None else torch.stack(parts, dim) for parts, dim in zip(samples, in_dims, strict=True)]
    for function in (every_function, torch.func.grad(every_function)):
        expected = torch.stack([function(*sample) for sample in zip(*samples, strict=True)])
        torch.testing.assert_close(torch.vmap(function, in_dims)(*batch), expected)


def test_they_compile_as_one_graph():
    compiled = torch.compile(every_function, fullgraph=True, dynamic=True, backend="aot_eager")
    order = torch.randperm(4)
    for width in (3, 5):
        x = leaf(4, width, dtype=torch.float32)
        actual, expected = compiled(x, order), every_function(x, order)
        torch.testing.assert_close(actual, expected)
        torch.testing.assert_close(torch.autograd.grad(actual, x), torch.autograd.grad(expected, x))
