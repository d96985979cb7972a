"""Six small models in plain PyTorch that stand for users of scatters, with and without `enable`."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

import aicpu.torch

from .contest import Contest, Step, Way


def _weights(*shapes: tuple[int, ...]) -> list[Tensor]:
    return [(torch.randn(shape) * shape[-2] ** -0.5).requires_grad_() for shape in shapes]


def _scatter(source: Tensor, index: Tensor, rows: int, reduce: str = "sum") -> Tensor:
    """As PyG and MACE do it: zeros, then a scatter in place with an expanded index."""
    index = index.view(-1, *[1] * (source.dim() - 1)).expand_as(source)
    out = source.new_zeros(rows, *source.shape[1:])
    if reduce == "sum":
        return out.scatter_add_(0, index, source)
    return out.scatter_reduce_(0, index, source, reduce, include_self=False)


def with_gradients(out: Tensor, loss: Tensor, inputs: Sequence[Tensor]) -> tuple[Tensor, ...]:
    return (out.detach(), *torch.autograd.grad(loss, inputs))


def gcn(nodes: int = 30_000, edges: int = 300_000) -> Step:
    """Trains two graph convolutions: index_select, a weight for each edge, scatter_add_; backward, index_add_."""
    x, (src, dst), labels = torch.randn(nodes, 64), torch.randint(nodes, (2, edges)), torch.randint(16, (nodes,))
    weights = _weights((64, 64), (64, 16))

    def step() -> tuple[Tensor, ...]:
        norm = _scatter(torch.ones(edges), dst, nodes).clamp(min=1).rsqrt()
        edge_weight = (norm[src] * norm[dst])[:, None]
        h = _scatter(edge_weight * (x @ weights[0]).index_select(0, src), dst, nodes).relu()
        out = _scatter(edge_weight * (h @ weights[1]).index_select(0, src), dst, nodes)
        return with_gradients(out, functional.cross_entropy(out, labels), weights)

    return step


def gat(nodes: int = 30_000, edges: int = 300_000) -> Step:
    """Trains one attention layer of 8 heads: a segment softmax (amax, sum) on rows of 8, and a sum of [8, 8] rows."""
    x, (src, dst), labels = torch.randn(nodes, 64), torch.randint(nodes, (2, edges)), torch.randint(64, (nodes,))
    weights = _weights((64, 64), (8, 8), (8, 8))

    def step() -> tuple[Tensor, ...]:
        h = (x @ weights[0]).view(nodes, 8, 8)
        score = (h * weights[1]).sum(-1).index_select(0, src) + (h * weights[2]).sum(-1).index_select(0, dst)
        score = functional.leaky_relu(score, 0.2)
        score = (score - _scatter(score.detach(), dst, nodes, "amax").index_select(0, dst)).exp()
        alpha = score / _scatter(score, dst, nodes).index_select(0, dst)
        out = _scatter(alpha[..., None] * h.index_select(0, src), dst, nodes).flatten(1)
        return with_gradients(out, functional.cross_entropy(out, labels), weights)

    return step


def forces(molecules: int = 400, size: int = 24) -> Step:
    """Energies and forces of a narrow molecular network: x[index] on rows of 3 and 16, whose backward is index_put_."""
    atoms = molecules * size
    positions, species = (2 * torch.randn(atoms, 3)).requires_grad_(), torch.randint(10, (atoms,))
    molecule = torch.arange(atoms) // size
    i = torch.arange(atoms).repeat_interleave(16)
    j = molecule[i] * size + (i + 1 + torch.randint(size - 1, i.shape)) % size
    table, radial, mix, readout = (w.detach() for w in _weights((10, 16), (8, 16), (2, 16, 16), (16, 1)))
    centres = torch.linspace(0, 6, 8)

    def step() -> tuple[Tensor, ...]:
        distance = (positions[j] - positions[i]).norm(dim=1, keepdim=True)
        filters = (-(distance - centres).square()).exp() @ radial
        h = table[species]
        for layer in mix:
            h = h + functional.silu(torch.zeros_like(h).index_add(0, i, h[j] * filters) @ layer)
        energy = _scatter(h @ readout, molecule, molecules)
        return with_gradients(energy, -energy.sum(), [positions])

    return step


def experts(tokens: int = 2048) -> Step:
    """Trains a mixture of 16 experts, top 2, in a loop as Mixtral's: x[tokens], matmuls, index_add_."""
    x = torch.randn(tokens, 256).requires_grad_()
    router, *matrices = _weights((256, 16), *[(256, 256), (128, 256)] * 16)

    def step() -> tuple[Tensor, ...]:
        gates, chosen = (x @ router).softmax(-1).topk(2)
        out = torch.zeros_like(x)
        for expert in range(16):
            rows, slots = torch.where(chosen == expert)
            gate, up = (x[rows] @ matrices[2 * expert]).chunk(2, -1)
            out.index_add_(0, rows, (functional.silu(gate) * up) @ matrices[2 * expert + 1] * gates[rows, slots, None])
        return with_gradients(out, out.square().mean(), [x, router, *matrices])

    return step


def pillars(count: int = 200_000, side: int = 128) -> Step:
    """Pools a point cloud into a grid, for inference: a mean on rows of 3, then an amax on rows of 32."""
    points, weight = torch.randn(count, 4), torch.randn(7, 32)

    def step() -> tuple[Tensor, ...]:
        cell = ((points[:, :2] + 4) * (side / 8)).long().clamp(0, side - 1)
        cell = cell[:, 0] * side + cell[:, 1]
        centre = _scatter(points[:, :3], cell, side * side, "mean")
        h = (torch.cat([points, points[:, :3] - centre[cell]], 1) @ weight).relu_()
        return (_scatter(h, cell, side * side, "amax"),)

    return step


def decode(length: int = 128) -> Step:
    """Decodes one token through 8 layers with a static KV cache. Its scatters are tiny, so it shows any overhead."""
    x, position = torch.randn(1, 128), torch.tensor([length - 1])
    caches = torch.randn(8, 2, 1, 2, length, 16)
    qkv, project = (w.detach() for w in _weights((8, 128, 192), (8, 128, 128)))

    def step() -> tuple[Tensor, ...]:
        h = x
        for layer, (keys, values) in enumerate(caches):
            q, k, v = (functional.rms_norm(h, [128]) @ qkv[layer]).view(1, 12, 1, 16).split_with_sizes([8, 2, 2], 1)
            keys.index_copy_(2, position, k)
            values.index_copy_(2, position, v)
            keys, values = keys.repeat_interleave(4, 1), values.repeat_interleave(4, 1)
            h = h + functional.scaled_dot_product_attention(q, keys, values).reshape(1, 128) @ project[layer]
        return (h,)

    return step


def _contest(model: Callable[[], Step]) -> Contest:
    step = model()
    return Contest(Way(step, aicpu.torch.enable), {"eager": Way(step)})


STEPS = {model.__name__: partial(_contest, model) for model in (gcn, gat, forces, experts, pillars, decode)}
