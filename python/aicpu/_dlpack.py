"""Shares a DLPack tensor's memory with a NumPy array, or says why it cannot."""

from typing import Any

from numpy.typing import NDArray

from . import _native
from ._layout import unexpanded
from ._messages import quote


def read(tensor: Any, name: str) -> NDArray[Any]:
    if getattr(tensor, "requires_grad", False) and hasattr(tensor, "detach"):
        tensor = tensor.detach()  # or PyTorch's __dlpack__ refuses
    if _is_lazy_view(tensor):
        tensor = unexpanded(tensor, tensor.stride()).resolve_conj().resolve_neg().expand(tensor.shape)
    return _share(tensor, False, f"{name} cannot be shared through DLPack")


def write(tensor: Any, name: str) -> NDArray[Any]:
    refusal = f"{name} cannot be written in place"
    if getattr(tensor, "requires_grad", False):
        raise ValueError(f"{refusal}: it requires grad")
    if _is_lazy_view(tensor):
        raise ValueError(f"{refusal}: it is a conjugated or negated view")
    return _share(tensor, True, refusal)


def export(tensor: Any) -> object:
    """The extension asks for this capsule if the tensor's type has no quicker way."""
    try:
        return tensor.__dlpack__(max_version=(1, 0))
    except TypeError:
        return tensor.__dlpack__()  # from before DLPack 1.0


def _is_lazy_view(tensor: Any) -> bool:
    """PyTorch can put off a negation or a conjugation, and DLPack then shows the memory without it."""
    return hasattr(tensor, "is_neg") and (tensor.is_neg() or tensor.is_conj())


def _share(tensor: object, to_write: bool, refusal: str) -> NDArray[Any]:
    try:
        return _native.from_dlpack(tensor, to_write)
    except (BufferError, RuntimeError, ValueError) as error:
        cause = str(error).partition("\n")[0]  # PyTorch appends a C++ backtrace
        raise ValueError(f"{refusal}: {quote(cause)}") from None
