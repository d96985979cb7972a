"""aicpu inside PyTorch: on its tensors and its threads, with gradients.

`enable` runs PyTorch's own scatters on our kernels. `torch.compile(model, backend="aicpu")` also fuses them with the
gathers that feed them. The other functions are those of `aicpu`, from tensors to tensors.
"""

from . import _requirements  # noqa: F401 (it must check PyTorch before the other modules use it)

# isort: split
from ._aten import disable, enable, served_calls
from ._gather_scatter import gather_scatter
from ._others import invert_permutation, linspace, sparse_reshape
from ._repeat import repeat_interleave
from ._scatter import scatter_elements

__all__ = [
    "disable",
    "enable",
    "gather_scatter",
    "invert_permutation",
    "linspace",
    "repeat_interleave",
    "scatter_elements",
    "served_calls",
    "sparse_reshape",
]
