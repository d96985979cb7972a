import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.utils._python_dispatch import TorchDispatchMode

from aicpu.torch import gather_scatter

from .outcomes import assert_same_bits

REDUCTIONS = {"add": "sum", "mean": "mean", "min": "amin", "max": "amax"}
EDGES = 5
INDICES, SOURCE_INDICES = torch.tensor([0, -1, 0, 2, 0], dtype=torch.int8), torch.tensor([1, 1, -1, 0, 2])


def leaf(*shape):
    return torch.randn(shape, dtype=torch.float64, requires_grad=True)


def in_steps(data, indices, source, source_indices, reduction, weights, include_self):
    rows = source[source_indices]
    rows = rows if weights is None else rows * weights
    indices = indices.view(-1, *[1] * (rows.dim() - 1)).expand_as(rows)
    return data.scatter_reduce(0, indices, rows, REDUCTIONS[reduction], include_self=include_self)


@pytest.mark.parametrize("weights_shape", [None, (3000, 1, 1), (3000, 3, 1), (3000, 1, 11), (3000, 3, 11)])
@pytest.mark.parametrize("include_self", [True, False])
@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_values_and_gradients_are_pytorchs_with_ties_too(reduction, include_self, weights_shape):
    data, source = (torch.randint(4, (rows, 3, 11)).float().requires_grad_() for rows in (500, 200))
    weights = weights_shape and torch.randint(-1, 3, weights_shape).float().requires_grad_()
    indices, source_indices = torch.randint(490, (3000,)), torch.randint(200, (3000,))
    expected = in_steps(data, indices, source, source_indices, reduction, weights, include_self)
    actual = gather_scatter(
        data, indices, source, source_indices, 0, reduction, weights=weights, include_self=include_self
    )
    assert_same_bits(actual, expected, signed_zeros=reduction in ("add", "mean"))
    inputs, grad = [tensor for tensor in (data, source, weights) if tensor is not None], torch.randn_like(data)
    gradients = [torch.autograd.grad(result, inputs, grad) for result in (actual, expected)]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("weights_shape", [None, (EDGES,), (1, EDGES, 2), (2, EDGES, 2)])
@pytest.mark.parametrize("include_self", [True, False])
@pytest.mark.parametrize("reduction", ["add", "mean", "max"])
def test_three_derivatives_along_a_middle_axis(reduction, include_self, weights_shape):
    def call(data, source, weights=None):
        return gather_scatter(
            data, INDICES, source, SOURCE_INDICES, -2, reduction, weights=weights, include_self=include_self
        )

    def gradients(*inputs):
        return torch.autograd.grad(call(*inputs).sin().sum(), inputs, create_graph=True)

    inputs = [leaf(2, 4, 2), leaf(2, 4, 2), *([leaf(*weights_shape)] if weights_shape else [])]
    assert gradcheck(call, inputs, fast_mode=True)
    assert gradgradcheck(call, inputs, fast_mode=True)
    assert gradgradcheck(gradients, inputs, fast_mode=True)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize(("reduction", "weighted"), [("add", True), ("mean", True), ("max", False), ("min", True)])
def test_halves_have_gradients(reduction, weighted, dtype):
    def gradients(dtype):
        source = torch.arange(8.0, dtype=dtype).view(4, 2).requires_grad_()
        weights = torch.full((EDGES,), 2.0, dtype=dtype, requires_grad=True) if weighted else None
        result = gather_scatter(source.detach(), INDICES, source, SOURCE_INDICES, 0, reduction, weights=weights)
        return torch.autograd.grad(result.sum(), [source, weights][: 1 + weighted])

    torch.testing.assert_close(gradients(dtype), [gradient.to(dtype) for gradient in gradients(torch.float64)])


@pytest.mark.parametrize(("edges", "width"), [(0, 2), (2, 0)])
@pytest.mark.parametrize("reduction", ["mean", "max"])
def test_empty_calls_have_gradients(reduction, edges, width):
    for inputs in ([leaf(3, width), leaf(3, width)], [leaf(3, width), leaf(3, width), leaf(edges)]):
        weights = inputs[2] if len(inputs) > 2 else None
        result = gather_scatter(inputs[0], [0] * edges, inputs[1], [1] * edges, 0, reduction, weights=weights)
        for_data, *others = torch.autograd.grad(result.sum(), inputs)
        assert (for_data == 1).all() and not any(gradient.any() for gradient in others)


@pytest.mark.parametrize(("reduction", "weighted"), [("add", True), ("mean", True), ("max", False)])
def test_neither_pass_makes_a_tensor_of_edges_by_width(reduction, weighted):
    sizes = []

    class Sizes(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            result = func(*args, **(kwargs or {}))
            sizes.append(result.untyped_storage().nbytes() if isinstance(result, torch.Tensor) else 0)
            return result

    data, source, weights = leaf(10, 2, 16), leaf(10, 2, 16), leaf(1000, 2, 1) if weighted else None
    indices = torch.randint(10, (1000,))
    with Sizes():
        result = gather_scatter(
            data, indices, source, indices.flip(0), 0, reduction, weights=weights, include_self=False
        )
        result.sum().backward()
    assert 0 < max(sizes) <= 1000 * 2 * 8


def test_gradients_have_the_same_bits_at_any_thread_count():
    source, weights, indices = leaf(2000, 20), leaf(20_000), torch.randint(2000, (2, 20_000))

    def gradients(threads):
        torch.set_num_threads(threads)
        total = gather_scatter(source, indices[0], source, indices[1], weights=weights)
        greatest = gather_scatter(total, indices[0], total, indices[1], reduction="max")
        return torch.autograd.grad(greatest, (source, weights), source)

    before = torch.get_num_threads()
    try:
        torch.testing.assert_close(gradients(1), gradients(3), rtol=0, atol=0)
    finally:
        torch.set_num_threads(before)


def test_a_bad_index_is_named():
    with pytest.raises(ValueError, match=r"source_indices\[1\] = 3"):
        gather_scatter(torch.zeros(2), [0, 1], torch.ones(3), [0, 3])


@pytest.mark.parametrize(("reduction", "weights"), [("mean", leaf(EDGES)), ("max", None), ("min", leaf(EDGES, 1))])
def test_opcheck(reduction, weights):
    args = (leaf(4, 2), INDICES, leaf(4, 2), SOURCE_INDICES, weights, 0, reduction, False, True)
    torch.library.opcheck(torch.ops.aicpu.gather_scatter.default, args)


def loss(source, indices, weights):
    total = gather_scatter(source, indices, source, SOURCE_INDICES, 1, "mean", weights=weights)
    return gather_scatter(total, indices, total, SOURCE_INDICES, 1, "max").square().sum()


@pytest.mark.parametrize("in_dims", [(0, None, None), (None, 0, None), (None, None, 0), (0, None, 0)])
def test_vmap_of_gradients(in_dims):
    batch = torch.randn(2, 3, 4), torch.randint(4, (2, EDGES)), torch.randn(2, EDGES)
    args = [tensor[0] if dim is None else tensor for tensor, dim in zip(batch, in_dims, strict=True)]
    gradients = torch.func.grad(loss, argnums=(0, 2))
    actual = torch.vmap(gradients, in_dims)(*args)
    for sample in range(2):
        expected = gradients(*(arg if dim is None else arg[sample] for arg, dim in zip(args, in_dims, strict=True)))
        torch.testing.assert_close([gradient[sample] for gradient in actual], list(expected))


def test_vmap_does_not_hide_bad_weights():
    with pytest.raises(ValueError, match="weights"):
        torch.vmap(lambda weight: gather_scatter([0.0], [0, 0], [1.0], [0, 0], weights=weight))(torch.ones(2))


def test_it_compiles_as_one_graph():
    source, weights = leaf(3, 4), leaf(EDGES)
    compiled = torch.compile(loss, fullgraph=True, dynamic=True, backend="aot_eager")
    gradients = [torch.autograd.grad(run(source, INDICES, weights), (source, weights)) for run in (compiled, loss)]
    torch.testing.assert_close(*gradients)
