"""PyTorch tensors on the memory of NumPy arrays."""

from typing import Any

import numpy as np
import torch

from .cases import BFLOAT16
from .layout import Array, unexpanded


def as_tensor(array: Array) -> Any:
    stored = unexpanded(array)
    if array.dtype == BFLOAT16:
        return torch.from_numpy(stored.view(np.int16)).view(torch.bfloat16).expand(array.shape)
    return torch.from_numpy(stored).expand(array.shape)
