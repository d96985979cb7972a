"""A training step of unedited two-layer networks of PyG's, eager and compiled with the backend "aicpu"."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .contest import Contest, Way
from .steps import with_gradients

_NODES, _EDGES = 30_000, 300_000


class _TwoLayers(torch.nn.Module):
    def __init__(self, first: torch.nn.Module, second: torch.nn.Module) -> None:
        super().__init__()
        self.first, self.second = first, second

    def forward(self, x: Tensor, *graph: Tensor) -> Any:
        return self.second(self.first(x, *graph).relu(), *graph)


@dataclass
class Network:
    layer: Callable[[Any, int], torch.nn.Module]  # from the module torch_geometric.nn and the width
    width: int = 64
    hubs: bool = False
    weighted: bool = False
    takes_adjacency: bool = False

    def __call__(self, alternatives: bool = False) -> Contest:
        import torch_geometric  # only these contests need it

        torch.compiler.reset()  # or each network would count against the limit on recompiling
        model = _TwoLayers(*(self.layer(torch_geometric.nn, self.width) for _ in range(2)))
        x, labels = torch.randn(_NODES, self.width), torch.randint(self.width, (_NODES,))
        edges = _edges_with_hubs() if self.hubs else torch.randint(_NODES, (2, _EDGES))
        graph = [edges, torch.rand(_EDGES)] if self.weighted else [edges]

        def training(network: Callable[..., Tensor], *graph: Tensor) -> Way:
            def step() -> tuple[Tensor, ...]:
                out = network(x, *graph)
                return with_gradients(out, torch.nn.functional.cross_entropy(out, labels), list(model.parameters()))

            return Way(step)

        others = {}
        if alternatives and self.takes_adjacency:
            # An adjacency matrix merges repeated edges, and its layers add self loops to those that it has.
            edges, _ = torch_geometric.utils.remove_self_loops(torch_geometric.utils.coalesce(edges))
            graph = [edges[:, torch.randperm(edges.shape[1])]]
            with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
                adjacency = torch_geometric.utils.to_torch_csr_tensor(edges.flip(0), size=_NODES)
            others["sparse adjacency"] = training(model, adjacency)
        if alternatives:
            others["Inductor"] = training(torch.compile(model), *graph)
        compiled = torch.compile(model, backend="aicpu")
        return Contest(training(compiled, *graph), {"eager": training(model, *graph)}, others)


def _edges_with_hubs() -> Tensor:
    """Degrees follow a power law: the greatest hub is at each end of 3% of the edges."""
    return torch.randperm(_NODES)[(torch.rand(2, _EDGES) ** 3 * _NODES).long()]


def _perceptron(width: int) -> torch.nn.Module:
    return torch.nn.Sequential(torch.nn.Linear(width, width), torch.nn.ReLU(), torch.nn.Linear(width, width))


NETWORKS = {
    "GCN": Network(lambda nn, width: nn.GCNConv(width, width), takes_adjacency=True),
    "GraphSAGE": Network(lambda nn, width: nn.SAGEConv(width, width), takes_adjacency=True),
    "GIN": Network(lambda nn, width: nn.GINConv(_perceptron(width)), takes_adjacency=True),
    "GAT": Network(lambda nn, width: nn.GATConv(width, width // 8, heads=8)),
}
OTHER_LAYERS = {
    "SAGEConv, max, 64": Network(lambda nn, width: nn.SAGEConv(width, width, aggr="max")),
    "SAGEConv, max, hubs, 100": Network(lambda nn, width: nn.SAGEConv(width, width, aggr="max"), 100, hubs=True),
    "GCNConv, hubs, 100": Network(lambda nn, width: nn.GCNConv(width, width), 100, hubs=True),
    "GCNConv, weights, 20": Network(lambda nn, width: nn.GCNConv(width, width), 20, weighted=True),
    "GraphConv, weights, hubs, 50": Network(lambda nn, width: nn.GraphConv(width, width), 50, hubs=True, weighted=True),
    "GraphConv, max, weights, 32": Network(lambda nn, width: nn.GraphConv(width, width, "max"), 32, weighted=True),
    "TAGConv, 40": Network(lambda nn, width: nn.TAGConv(width, width, K=2), 40),
    "GATConv, 4 heads, hubs, 100": Network(lambda nn, width: nn.GATConv(width, width // 4, heads=4), 100, hubs=True),
}
