"""Shares a DLPack tensor's memory with a NumPy array, or says why it cannot."""

import sys
from typing import Any

from numpy.typing import NDArray

from . import _native
from ._layout import unexpanded
from ._messages import quote


def is_pytorch_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def share(tensor: Any, name: str, to_write: bool = False) -> NDArray[Any]:
    try:
        return (_share_pytorch if is_pytorch_tensor(tensor) else _share)(tensor, to_write)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        cause = quote(str(error).partition("\n")[0])  # PyTorch appends a C++ backtrace
        raise ValueError(f"{name} cannot be {'written in place' if to_write else 'read'}: {cause}") from None


def _share(tensor: Any, to_write: bool) -> NDArray[Any]:
    try:
        capsule = tensor.__dlpack__(max_version=(1, 0))
    except TypeError:
        capsule = tensor.__dlpack__()  # from before DLPack 1.0
    return _native.from_capsule(capsule, to_write)


def _share_pytorch(tensor: Any, to_write: bool) -> NDArray[Any]:
    """DLPack shows a tensor's memory, but not what PyTorch keeps beside it: derivatives, a sign, or a conjugation."""
    torch = sys.modules["torch"]
    if (ordinary := _native.from_tensor(torch, tensor, to_write)) is not None:
        return ordinary
    if tensor.layout != torch.strided or tensor.is_nested:
        raise ValueError(f"it is not dense: its layout is {'nested' if tensor.is_nested else tensor.layout}")
    if torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        raise ValueError("it is inside vmap or another transform of torch.func. Use aicpu.torch there")
    advice = "Call detach() first, or use aicpu.torch, which is differentiable"
    if tensor.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"it requires grad, which would be lost. {advice}")
    if torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        raise ValueError(f"it has a forward-mode tangent, which would be lost. {advice}")
    plain = tensor.detach()
    if plain.is_neg() or plain.is_conj():
        if to_write:
            raise ValueError("it is a conjugated or negated view")
        plain = unexpanded(plain, plain.stride()).resolve_conj().resolve_neg().expand(plain.shape)
    array = _share(plain, to_write)
    # A fake tensor, or one whose storage was freed, has a null pointer. A slice of it adds its offset to that.
    if array.size > 0 and array.ctypes.data == plain.storage_offset() * array.itemsize:
        raise ValueError("it has no data")
    if to_write:
        torch.autograd.graph.increment_version(tensor)  # so that autograd refuses a value that it saved before
    return array
