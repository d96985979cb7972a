"""gather_scatter against the ways in which PyTorch can sum the rows that edges pick."""

import itertools
import warnings
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

import aicpu.torch

from .contest import Contest, Way

# Edges, nodes and width
_SIZES = [
    (1_000_000, 100_000, 8),
    (600_000, 60_000, 20),
    (400_000, 50_000, 64),
    (300_000, 20_000, 100),
    (150_000, 15_000, 200),
]


def _way(function: Callable[[], Tensor]) -> Way:
    return Way(lambda: (function(),))


class _Graph:
    def __init__(self, edges: int, nodes: int, width: int, weighted: bool) -> None:
        self.nodes, self.x = nodes, torch.randn(nodes, width)
        self.origins, self.targets = torch.randint(nodes, (2, edges))
        self.weights = torch.rand(edges) if weighted else None
        self.zeros = torch.zeros(()).expand(nodes, width)

    def fused(self) -> Tensor:
        return aicpu.torch.gather_scatter(self.zeros, self.targets, self.x, self.origins, weights=self.weights)

    def _messages(self) -> Tensor:
        rows = self.x.index_select(0, self.origins)
        return rows if self.weights is None else rows.mul_(self.weights[:, None])

    def index_add(self) -> Tensor:
        return self.zeros.index_add(0, self.targets, self._messages())

    def scatter_add(self) -> Tensor:
        rows = self._messages()
        return torch.zeros_like(self.x).scatter_add_(0, self.targets[:, None].expand_as(rows), rows)

    def sparse_mm(self) -> Tensor:
        weights = torch.ones(len(self.targets)) if self.weights is None else self.weights
        with warnings.catch_warnings(action="ignore"):  # that it does not check the indices
            matrix = torch.sparse_coo_tensor(torch.stack([self.targets, self.origins]), weights, [self.nodes] * 2)
        return torch.mm(matrix, self.x)

    def offsets(self) -> Tensor:
        counts = torch.bincount(self.targets, minlength=self.nodes)
        return counts.cumsum(0).sub_(counts)

    def sort_and_bag(self) -> Tensor:
        order = self.targets.int().argsort()
        weights = None if self.weights is None else self.weights[order]
        return embedding_bag(self.origins[order], self.x, self.offsets(), mode="sum", per_sample_weights=weights)


def _in_any_order(size: tuple[int, int, int], weighted: bool) -> Contest:
    graph = _Graph(*size, weighted)
    forms = (graph.index_add, graph.scatter_add, graph.sparse_mm, graph.sort_and_bag)
    return Contest(_way(graph.fused), {form.__name__: _way(form) for form in forms})


def _sorted(size: tuple[int, int, int], weighted: bool) -> Contest:
    graph = _Graph(*size, weighted)
    graph.targets = graph.targets.sort().values
    bag = partial(embedding_bag, graph.origins, graph.x, graph.offsets(), mode="sum", per_sample_weights=graph.weights)
    return Contest(_way(graph.fused), {"embedding_bag": _way(bag)})


def _cases(contest: Callable[[tuple[int, int, int], bool], Contest]) -> dict[str, Callable[[], Contest]]:
    return {
        f"{size[0]:,} x {size[2]} into {size[1]:,}{', weighted' * weighted}": partial(contest, size, weighted)
        for size, weighted in itertools.product(_SIZES, (False, True))
    }


ANY_ORDER = _cases(_in_any_order)
SORTED = _cases(_sorted)
