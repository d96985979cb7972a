"""Trains a graph network to find the communities of a graph, eagerly and then with aicpu, and prints both times.

The model is plain PyTorch. The only difference between the two runs is `torch.compile(model, backend="aicpu")`.
"""

import argparse
import copy
import time
from typing import Any

import torch
from torch import Tensor, nn

COMMUNITIES, WIDTH = 8, 64


def make_graph(nodes: int) -> tuple[Tensor, Tensor, Tensor]:
    """Features that hint at each node's community, edges of which most stay inside one, and the communities."""
    communities = torch.arange(nodes) % COMMUNITIES
    features = torch.randn(nodes, WIDTH) + nn.functional.one_hot(communities, WIDTH)
    origins, targets = torch.randint(nodes - COMMUNITIES, (2, 15 * nodes))
    relatives = targets + (origins - targets) % COMMUNITIES
    targets = torch.where(torch.rand(targets.shape) < 0.7, relatives, targets)
    return features, torch.stack([origins, targets]), communities


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)])
        self.classify = nn.Linear(WIDTH, COMMUNITIES)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        origins, targets = edges
        degrees = x.new_zeros(len(x)).index_add_(0, targets, x.new_ones(len(targets)))
        weights = 1 / degrees[targets, None]
        for layer in self.layers:
            x = layer(x)
            x = (x + torch.zeros_like(x).index_add_(0, targets, x[origins] * weights)).relu()
        scores: Tensor = self.classify(x)
        return scores


def train(name: str, model: Any, graph: tuple[Tensor, Tensor, Tensor], steps: int) -> None:
    features, edges, communities = graph
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    model(features, edges)  # the first call compiles
    start = time.perf_counter()
    for _ in range(steps):
        optimizer.zero_grad()
        scores = model(features, edges)
        nn.functional.cross_entropy(scores[::3], communities[::3]).backward()
        optimizer.step()
    seconds = (time.perf_counter() - start) / steps
    accuracy = (scores[1::3].argmax(1) == communities[1::3]).float().mean()
    print(f"{name}: {seconds * 1e3:.1f} ms a step, and {accuracy:.1%} right on nodes that it was not taught")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=20_000)
    nodes = parser.parse_args().nodes
    torch.manual_seed(0)
    graph, model = make_graph(nodes), Network()
    train("eager", copy.deepcopy(model), graph, steps=20)
    train("aicpu", torch.compile(model, backend="aicpu"), graph, steps=20)


if __name__ == "__main__":
    main()
