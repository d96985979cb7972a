"""Views and gathers that the gradients share."""

from collections.abc import Sequence

import torch
from torch import Tensor


def along(vector: Tensor, axis: int, rank: int) -> Tensor:
    """A view of a 1-D tensor that has the given rank, and dims of 1 but for `axis`."""
    return vector[(None,) * axis + (slice(None),) + (None,) * (rank - axis - 1)]


def over_slices(index: Tensor, axis: int, shape: Sequence[int]) -> Tensor:
    """A 1-D index, expanded so that it picks whole slices along `axis` of a tensor with this shape."""
    return along(index, axis, len(shape)).expand(*shape[:axis], -1, *shape[axis + 1 :])


def filled(like: Tensor, value: float, shape: Sequence[int]) -> Tensor:
    """A tensor of the dtype of `like` that holds only `value`, and takes no memory."""
    return torch.full((), value, dtype=like.dtype, device=like.device).expand(shape)


def from_start(indices: Tensor, length: int) -> Tensor:
    """The indices as PyTorch's gathers need them: of int64, and not negative. What was expanded stays so."""
    distinct = indices[tuple(slice(1) if stride == 0 else slice(None) for stride in indices.stride())].long()
    return torch.where(distinct < 0, distinct + length, distinct).expand(indices.shape)


def take(tensor: Tensor, axis: int, index: Tensor) -> Tensor:
    """The slices that a 1-D index picks, of any integer dtype and sign."""
    return tensor.index_select(axis, from_start(index, tensor.shape[axis]))


def divide(tensor: Tensor, counts: Tensor) -> Tensor:
    """Divide in at least float32, as halves cannot hold large counts."""
    return (tensor / counts.to(torch.promote_types(tensor.dtype, torch.float32))).to(tensor.dtype)
