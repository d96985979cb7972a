"""The torch.compile backend "aicpu" against eager PyTorch."""

import logging

import pytest
import torch
from torch.nn import functional

from .outcomes import assert_same_bits, counting, outcome_of


@pytest.fixture(autouse=True)
def log(caplog):
    torch.compiler.reset()
    caplog.set_level(logging.INFO, "aicpu.torch")
    return caplog


def graph(nodes=6, edges=20, width=4):
    """Features, origins, targets and weights."""
    x, w = torch.randn(nodes, width, requires_grad=True), torch.randn(edges, 1, requires_grad=True)
    return x, torch.randint(nodes, (edges,)), torch.randint(nodes, (edges,)), w


def check(function, *inputs, compiled=None):
    """Asserts that the result and its gradients are eager's. Returns the calls that the forward pass had served."""
    inputs = inputs or graph()
    compiled = compiled or torch.compile(function, backend="aicpu")
    expected = function(*inputs)
    with counting() as served:
        actual = compiled(*inputs)
    assert_same_bits(actual, expected)
    assert actual._is_view() == expected._is_view()
    if expected.requires_grad:
        leaves, grad = [tensor for tensor in inputs if tensor.requires_grad], torch.randn_like(expected)
        gradients = [torch.autograd.grad(y, leaves, grad, materialize_grads=True) for y in (actual, expected)]
        torch.testing.assert_close(*gradients)
    return served


def spread(i, rows):
    return i.view(-1, 1).expand_as(rows)


def as_pyg(x, j, i, w):
    rows = w * x.index_select(-2, j)
    count = rows.new_zeros(len(x)).scatter_add_(0, i, rows.new_ones(rows.size(0)))
    return rows.new_zeros(x.shape).scatter_add_(0, spread(i, rows), rows) / count.clamp(min=1)[:, None]


def greatest(x, j, i, w):
    rows = x.relu()[j]
    return rows.new_zeros(x.shape).scatter_reduce_(0, spread(i, rows), rows, "amax", include_self=False)


def in_heads(x, j, i, w):
    heads = x[j].view(-1, 2, 2) * torch.stack([w, -w], 1)
    rows = heads.flatten(1)
    return heads.new_zeros(x.shape).scatter_add_(0, spread(i, rows), rows).relu_()


def as_statements(x, j, i, w):
    out = torch.zeros(x.shape)
    rows = x[j]
    rows *= w
    out.index_add_(0, i, rows)
    out.index_add_(0, j, x[i])
    return out


def into_a_view(x, j, i, w):
    out = torch.cat([x, x], 1)
    out[:, 4:].index_add_(0, i, x[j])
    return out


def into_its_own_source(x, j, i, w):
    h = x * 2
    h.index_add_(0, i, h[j] * w)
    return h.scatter_reduce_(0, i[:, None].expand(-1, 4), h[j], "amax")


def with_its_source_written_later(x, j, i, w):
    h = x * 2
    h += torch.zeros_like(h).index_add_(0, i, h[j] * w)
    return h


@pytest.mark.parametrize(
    ("function", "fusions"),
    [
        (as_pyg, 1),
        (greatest, 1),
        (as_statements, 2),
        (into_a_view, 1),
        (into_its_own_source, 2),
        (with_its_source_written_later, 1),
        (in_heads, 1),
        (lambda x, j, i, w: x.index_add(0, i, x[j]), 1),
        (lambda x, j, i, w: x[:, :1].index_add(0, i, x[:, 1][j].unsqueeze(1)), 1),
        (lambda x, j, i, w: x[:, 0].index_add(0, i.int(), x[:, 1][j.int()] * w[:, 0]), 1),
        (lambda x, j, i, w: torch.index_add(x.T, dim=-1, index=i, source=torch.mul(x.T[:, j], w.T)), 1),
        (lambda x, j, i, w: x[None].index_add(1, i, x[None][..., j, :] * x[0]), 1),
        (lambda x, j, i, w: torch.zeros_like(x.T).index_add_(1, i, torch.index_select(x.T, 1, j)), 1),
        (lambda x, j, i, w: torch.scatter_add(x, 0, spread(i, x[j]), x.gather(0, spread(j, x[j]))), 1),
        (lambda x, j, i, w: x.index_add(0, i, x[j] * x[i]), 1),
        (lambda x, j, i, w: x.index_add(0, i, x[j] * functional.embedding(i, x).sigmoid()), 1),
        (lambda x, j, i, w: x.round().scatter_reduce(0, spread(i, x[j]), x.round()[j], "mean"), 1),
        (lambda x, j, i, w: x.long().index_add(0, i, x.long()[j]), 1),
    ],
)
def test_spellings_are_fused(function, fusions, log):
    assert check(function).get("gather_scatter") == fusions
    assert log.text.count("Fused") == fusions and "test_backend.py:" in log.text


def second_reader(x, j, i, w):
    rows = x[j]
    return x.index_add(0, i, rows) + rows.sum()


def square(x, j, i, w):
    rows = x[j]
    return x.index_add(0, i, rows * rows)


def writing(write):
    def function(x, j, i, w):
        h, j, w = x.detach() * 2, j.clone(), w.detach().clone()
        rows = h.index_select(0, j) * w
        write(h, j, w)
        return x.index_add(0, i, rows)

    return function


def grad_mode_between(x, j, i, w):
    with torch.no_grad():
        rows = x[j]
    return x.index_add(0, i, rows)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (second_reader, "rows has another reader"),
        (square, "rows has another reader"),
        (writing(lambda h, j, w: h[1:].zero_()), "may write between"),
        (writing(lambda h, j, w: h.__setitem__(0, 5)), "may write between"),
        (writing(lambda h, j, w: j.fill_(1)), "may write between"),
        (writing(lambda h, j, w: torch.neg(w, out=w)), "may write between"),
        (writing(lambda h, j, w: functional.relu(h, True)), "may write between"),
        (writing(lambda h, j, w: functional.embedding(j, h, max_norm=0.1)), "may write between"),
        (writing(lambda h, j, w: torch.ops.aten.add_.Tensor(h, h)), "may write between"),
        (grad_mode_between, "may write between"),
        (lambda x, j, i, w: x.double().index_add(0, i, x[j] * w.double()), "promotes a dtype"),
        (lambda x, j, i, w: x.index_add(0, i, x[:, :1][j] * x[0]), "broadcasts"),
        (lambda x, j, i, w: x.index_add(0, i, x[j] * 0.1), "with a number"),
        (lambda x, j, i, w: x.index_add(0, i, x[j], alpha=2), "alpha"),
        (lambda x, j, i, w: x.scatter_reduce(0, spread(i, x[j]), x[j], "prod"), "the reduction is prod"),
        (lambda x, j, i, w: x.scatter_add(0, torch.stack([i, j, i, j], 1), x[j]), "its index is not a 1-D one"),
        (lambda x, j, i, w: x.index_add(1, i[:4] % 4, x[j[:6]]), "along different dims"),
    ],
)
def test_near_misses_are_left_alone(function, reason, log):
    assert "gather_scatter" not in check(function)
    assert reason in log.text and "Fused" not in log.text


def squeezed_later(x, j, i, w):
    h = x[None] * 2
    picked = h.index_select(-1, j % 4)
    h.squeeze_(0)
    return picked


def written_through_a_view_that_moves(x, j, i, w):
    h = x.detach() * 1
    view, rows = h.view(-1), h[j]
    view.add_(1)
    out = x.index_add(0, i, rows)
    view.set_(w.detach() * 1)
    return out


def resized_by_out(x, j, i, w):
    h = x.detach()[None] * 2
    picked = h.index_select(-1, j % 4)
    torch.neg(x.detach(), out=h)
    return picked


@pytest.mark.filterwarnings("ignore:An output with one or more elements was resized")
@pytest.mark.parametrize("function", [squeezed_later, written_through_a_view_that_moves, resized_by_out])
def test_a_tensor_may_change_its_layout_in_place(function):
    check(function)


def test_an_index_may_be_written_before_the_backward_pass():
    def function(x, j, i, w):
        i = i.clone()
        out = x.index_add(0, i, x.detach()[j])
        i.zero_()
        return out

    assert check(function)["gather_scatter"] == 1


def test_a_scatter_into_its_own_index_is_refused():
    def function(i, j):
        return i.index_add_(0, i, j[j])

    with pytest.raises(RuntimeError, match="unsupported operation"):
        torch.compile(function, backend="aicpu")(torch.arange(4), torch.arange(4))


def test_transforms_inside_the_graph():
    check(lambda x, j, i, w: torch.vmap(lambda row: row + x[j] + x.index_add(0, i, x[j])[0])(x))


def test_inputs_may_turn_out_to_share_memory():
    def function(x, other, j):
        rows = x[j]
        other.add_(1)
        return torch.zeros(4).index_add(0, j, rows)

    compiled, j = torch.compile(function, backend="aicpu"), torch.arange(4)
    compiled(torch.zeros(4), torch.zeros(4), j)
    x = torch.zeros(4)
    assert compiled(x, x[:], j).tolist() == [0] * 4


def test_another_device_is_left_alone(log):
    result = torch.compile(as_pyg, backend="aicpu")(*(tensor.to("meta") for tensor in graph()))
    assert result.is_meta and "not a plain one on the CPU" in log.text


def test_a_scatter_of_part_of_the_rows_is_right():
    check(lambda x, j, i, w: x.scatter_add(0, i[:9, None].expand(-1, 2), x.detach()[j]))


@pytest.mark.parametrize("function", [as_pyg, greatest, in_heads, lambda x, j, i, w: x.index_add(0, i, x[j])])
def test_bad_and_negative_indices_do_what_they_do_in_pytorch(function):
    compiled = torch.compile(function, backend="aicpu")
    for position, bad in [(1, -1), (1, 6), (1, -7), (2, -1), (2, 6)]:
        inputs = graph()
        inputs[position][3] = bad
        actual, expected = (outcome_of(lambda: run(*inputs)) for run in (compiled, function))  # noqa: B023
        assert actual.error == expected.error
        if expected.error is None:
            assert (position, bad) == (1, -1)
            check(function, *inputs, compiled=compiled)


def test_the_other_scatters_and_gathers_run_on_our_kernels():
    def function(x, j, i, w):
        rows = x[j].sin()
        h = x.index_add(0, i, rows).scatter(1, i[:6, None] % 4, 0.5)
        h[i[:1]] = rows[0]
        return torch.index_put(h, (i[:1],), rows[1], accumulate=True)

    assert check(function) == {"index": 1, "index_add": 1, "scatter": 1, "index_put": 2}


def test_sizes_may_change_without_recompiling(log):
    compiled = torch.compile(as_pyg, backend="aicpu")
    for nodes, edges in [(6, 20), (7, 30), (9, 11), (30, 5), (12, 100)]:
        assert check(as_pyg, *graph(nodes, edges), compiled=compiled)["gather_scatter"] == 1
    assert log.text.count("Fused") == 2  # Dynamo assumes fixed sizes until one changes


def test_sizes_may_depend_on_the_data():
    def function(x, j, i, w):
        kept = i != j
        return as_pyg(x, j[kept], i[kept], w[kept])

    assert check(function, compiled=torch.compile(function, backend="aicpu", fullgraph=True))["gather_scatter"] == 1


def test_graph_breaks():
    def function(x, j, i, w):
        h = as_pyg(x, j, i, w)
        rows = h[j]
        torch._dynamo.graph_break()
        return greatest(h.index_add(0, i, rows), j, i, w)

    assert check(function)["gather_scatter"] == 2


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_without_gradients(mode):
    inputs = graph()
    with mode():
        assert check(as_pyg, *inputs)["gather_scatter"] == 1


def test_autocast():
    def function(x, j, i, w):
        h = x @ x[:4]
        return as_pyg(h, j, i, w.to(h.dtype))

    inputs = graph()
    with torch.autocast("cpu", torch.bfloat16), counting() as served:
        actual, expected = torch.compile(function, backend="aicpu")(*inputs), function(*inputs)
    assert actual.dtype == torch.bfloat16 and served["gather_scatter"] == 1
    results = [(y, *torch.autograd.grad(y.sum(), inputs[::3], retain_graph=True)) for y in (actual, expected)]
    torch.testing.assert_close(*results, rtol=0.05, atol=0.1)


def two_layers(x, j, i, w):
    return greatest(as_pyg(x, j, i, w * x[j].sum(1, keepdim=True)), j, i, w)


def test_a_second_derivative():
    def second_derivatives(function, x, j, i, w):
        first = torch.autograd.grad(function(x, j, i, w).sin().sum(), (x, w), create_graph=True)
        return torch.autograd.grad(sum(gradient.square().sum() for gradient in first), (x, w))

    inputs = [tensor.double() if tensor.is_floating_point() else tensor for tensor in graph()]
    compiled = torch.compile(two_layers, backend="aicpu")
    torch.testing.assert_close(second_derivatives(compiled, *inputs), second_derivatives(two_layers, *inputs))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_forward_mode():
    x, *others = graph()
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(x, x.cos())
        runs = torch.compile(two_layers, backend="aicpu"), two_layers
        torch.testing.assert_close(*(forward_ad.unpack_dual(run(dual, *others)).tangent for run in runs))
