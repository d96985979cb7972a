"""PyG's layers, unedited, under the backend "aicpu" against eager PyTorch.

A few run by default. AICPU_ALL_PYG_LAYERS=1 runs them all, which takes minutes.
"""

import os

import pytest
import torch
from torch.nn import Linear

from .outcomes import assert_same_bits, counting

nn = pytest.importorskip("torch_geometric.nn")

NODES, EDGES, W = 12, 50, 8

ONE_TYPE = ["node"], [("node", "to", "node")]


class OneType(torch.nn.Module):
    """Runs a layer for heterogeneous graphs on a plain graph."""

    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def forward(self, x, edges):
        return self.layer({"node": x}, {("node", "to", "node"): edges})["node"]


# For each layer: how to make it, its arguments, and how many fused calls a forward pass must have.
LAYERS = {
    "GCN": (lambda: nn.GCNConv(W, W), "x edges weights", 1),
    "SAGE": (lambda: nn.SAGEConv(W, W), "x edges", 1),
    "SAGE max": (lambda: nn.SAGEConv(W, W, aggr="max"), "x edges", 1),
    "GAT": (lambda: nn.GATConv(W, 4, heads=2), "x edges", 1),
    "GIN": (lambda: nn.GINConv(Linear(W, W)), "x edges", 1),
}
MORE_LAYERS = {
    "AGNN": (lambda: nn.AGNNConv(), "x edges", 1),
    "AntiSymmetric": (lambda: nn.AntiSymmetricConv(W), "x edges", 1),
    "APPNP": (lambda: nn.APPNP(2, 0.1), "x edges weights", 2),
    "ARMA": (lambda: nn.ARMAConv(W, W, 2, 2), "x edges weights", 2),
    "CG": (lambda: nn.CGConv(W, W), "x edges features", 0),
    "Cheb": (lambda: nn.ChebConv(W, W, 3), "x edges weights", 2),
    "ClusterGCN": (lambda: nn.ClusterGCNConv(W, W), "x edges", 1),
    "DirGNN": (lambda: nn.DirGNNConv(nn.SAGEConv(W, W)), "x edges", 2),
    "DNA": (lambda: nn.DNAConv(W), "history edges", 0),
    "Edge": (lambda: nn.EdgeConv(Linear(2 * W, W)), "x edges", 0),
    "EG": (lambda: nn.EGConv(W, W, num_heads=2), "x edges", 1),
    "FA": (lambda: nn.FAConv(W), "x x edges", 1),
    "FastRGCN": (lambda: nn.FastRGCNConv(W, W, 2), "x edges types", 0),
    "FeaSt": (lambda: nn.FeaStConv(W, W, 2), "x edges", 0),
    "FiLM": (lambda: nn.FiLMConv(W, W), "x edges", 0),
    "GatedGraph": (lambda: nn.GatedGraphConv(W, 2), "x edges weights", 2),
    "GAT edge features": (lambda: nn.GATConv(W, 4, 2, edge_dim=W), "x edges features", 1),
    "GATv2": (lambda: nn.GATv2Conv(W, 4, 2), "x edges", 1),
    "GCN2": (lambda: nn.GCN2Conv(W, 0.1), "x x edges", 1),
    "GEN": (lambda: nn.GENConv(W, W), "x edges", 0),
    "General": (lambda: nn.GeneralConv(W, W), "x edges", 0),
    "GINE": (lambda: nn.GINEConv(Linear(W, W)), "x edges features", 0),
    "GMM": (lambda: nn.GMMConv(W, W, W, 2), "x edges features", 0),
    "GPS": (lambda: nn.GPSConv(W, nn.SAGEConv(W, W)), "x edges", 1),
    "Graph": (lambda: nn.GraphConv(W, W), "x edges weights", 1),
    "Graph max": (lambda: nn.GraphConv(W, W, "max"), "x edges weights", 1),
    "HAN": (lambda: OneType(nn.HANConv(W, W, ONE_TYPE, heads=2)), "x edges", 1),
    "HGT": (lambda: OneType(nn.HGTConv(W, W, ONE_TYPE, heads=2)), "x edges", 1),
    "Hypergraph": (lambda: nn.HypergraphConv(W, W), "x edges", 3),
    "LE": (lambda: nn.LEConv(W, W), "x edges weights", 0),
    "LG": (lambda: nn.LGConv(), "x edges", 1),
    "MF": (lambda: nn.MFConv(W, W, 2), "x edges", 1),
    "MixHop": (lambda: nn.MixHopConv(W, W), "x edges", 2),
    "NN": (lambda: nn.NNConv(W, W, Linear(W, W * W)), "x edges features", 0),
    "PDN": (lambda: nn.PDNConv(W, W, W, W), "x edges features", 1),
    "PNA": (lambda: nn.PNAConv(W, W, ["mean", "max"], ["identity"], torch.ones(4)), "x edges", 0),
    "PointNet": (lambda: nn.PointNetConv(), "x x edges", 0),
    "PointTransformer": (lambda: nn.PointTransformerConv(W, W, Linear(W, W)), "x x edges", 0),
    "ResGatedGraph": (lambda: nn.ResGatedGraphConv(W, W), "x edges", 1),
    "RGAT": (lambda: nn.RGATConv(W, W, 2), "x edges types", 0),
    "RGCN": (lambda: nn.RGCNConv(W, W, 2), "x edges types", 2),
    "SAGE min": (lambda: nn.SAGEConv(W, W, aggr="min"), "x edges", 1),
    "SAGE mean and max": (lambda: nn.SAGEConv(W, W, aggr=["mean", "max"]), "x edges", 0),
    "SG": (lambda: nn.SGConv(W, W, 2), "x edges", 2),
    "Signed": (lambda: nn.SignedConv(W, W, True), "x edges edges", 2),
    "Simple": (lambda: nn.SimpleConv(), "x edges weights", 1),
    "SSG": (lambda: nn.SSGConv(W, W, 0.1, 2), "x edges", 2),
    "SuperGAT": (lambda: nn.SuperGATConv(W, 4, 2).eval(), "x edges", 0),
    "TAG": (lambda: nn.TAGConv(W, W, 2), "x edges", 2),
    "Transformer": (lambda: nn.TransformerConv(W, 4, 2), "x edges", 1),
    "WL": (lambda: nn.WLConvContinuous(), "x edges weights", 1),
}
if os.environ.get("AICPU_ALL_PYG_LAYERS"):
    LAYERS |= MORE_LAYERS


@pytest.mark.filterwarnings("ignore")  # Dynamo's, about PyG's code
@pytest.mark.parametrize("name", LAYERS)
def test_outputs_and_gradients_are_eagers(name):
    make, argument_names, fused_calls = LAYERS[name]
    tensors = {
        "x": torch.randn(NODES, W, requires_grad=True),
        "history": torch.randn(NODES, 2, W, requires_grad=True),
        "edges": torch.randint(NODES, (2, EDGES)),
        "weights": torch.rand(EDGES, requires_grad=True),
        "features": torch.rand(EDGES, W, requires_grad=True),
        "types": torch.randint(2, (EDGES,)),
    }
    layer, arguments = make(), [tensors[name] for name in argument_names.split()]
    torch.compiler.reset()
    expected = layer(*arguments)
    with counting() as served:
        actual = torch.compile(layer, backend="aicpu")(*arguments)

    assert_same_bits(actual, expected)
    leaves = [tensor for tensor in [*arguments, *layer.parameters()] if tensor.requires_grad]
    grad = torch.randn_like(expected)
    gradients = [torch.autograd.grad(y, leaves, grad, materialize_grads=True) for y in (actual, expected)]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)
    assert served.get("gather_scatter", 0) == fused_calls
