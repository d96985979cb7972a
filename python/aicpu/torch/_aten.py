"""Puts our kernels in the place of ATen's, at the dispatcher's CPU key.

That key is below autograd, vmap and TorchScript, so they all work as before.
"""

import contextlib
import functools
import operator
import threading
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any, SupportsIndex

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from . import _native, _ops

# The overloads of each op that have a CPU kernel. Both forms of index_put call _index_put_impl_.
_OVERLOADS = {
    "scatter": [
        f"{name}.{overload}"
        for name in ("scatter", "scatter_")
        for overload in ("src", "value", "reduce", "value_reduce")
    ],
    "scatter_add": ["scatter_add", "scatter_add_"],
    "scatter_reduce": ["scatter_reduce.two", "scatter_reduce_.two"],
    "index_add": ["index_add", "index_add_"],
    "index_reduce": ["index_reduce", "index_reduce_"],
    "index_put": ["_index_put_impl_"],
    "index_select": ["index_select"],
    "index": ["index.Tensor"],
    "gather": ["gather"],
}

# Measured on Zen 3. With the other ops, passing a small call on takes longer than serving it.
_DEFAULT_MIN_ELEMENTS = dict.fromkeys(_OVERLOADS, 0) | {"scatter": 1024, "scatter_add": 1024, "scatter_reduce": 1024}

_Setting = dict[str, int] | None  # each op's min_elements, or None if our kernels are not registered


def _current_kernel(overload: str) -> Callable[..., Tensor]:
    kernel = torch.library.get_kernel(f"aten::{overload}", "CPU")
    return functools.partial(kernel.call_boxed, torch.DispatchKeySet(torch.DispatchKey.CPU))


def _warning_call(overload: str) -> Callable[[], object] | None:
    """For an op that warns whoever uses it: a call of PyTorch's kernel on one element, which gives that warning."""
    if not overload.startswith("index_reduce") and not overload.endswith(".reduce"):
        return None
    kernel = _current_kernel(overload)

    def call() -> None:
        cell, index = torch.zeros(1, device="cpu"), torch.zeros(1, dtype=torch.int64, device="cpu")
        if overload.endswith(".reduce"):
            kernel(cell, 0, index, cell.clone(), reduce="add")
        else:
            kernel(cell, 0, index, cell.clone(), "amax")

    return call


_KERNELS = {
    overload: _native.AtenKernel(op, overload.partition(".")[0].endswith("_"), _warning_call(overload))
    for op, overloads in _OVERLOADS.items()
    for overload in overloads
}


class _Switch:
    """Whether our kernels are registered, and for calls of which size."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._library: torch.library.Library | None = None
        self._setting: _Setting = None
        # The dispatcher frees a kernel when its library goes, even if another thread is waiting for the GIL inside
        # it. These references keep every kernel that was ever registered.
        self._registered: list[object] = []

    def set(self, setting: _Setting) -> _Setting:
        """Return the setting that this one replaces."""
        with self._lock:
            if setting is not None:
                for op, overloads in _OVERLOADS.items():
                    for overload in overloads:
                        _KERNELS[overload].min_elements = setting[op]
                self._library = self._library or self._register()
            elif self._library is not None:
                self._library._destroy()
                self._library = None
            before, self._setting = self._setting, setting
            return before

    def _register(self) -> torch.library.Library:
        library = torch.library.Library("aten", "IMPL")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
            for overload, kernel in _KERNELS.items():
                kernel.original = _current_kernel(overload)
                library.impl(overload, kernel, "CPU", allow_override=True)
                self._registered.append(_current_kernel(overload))
        return library


_switch = _Switch()


def _set_until_exit(setting: _Setting) -> contextlib.AbstractContextManager[object]:
    restore = contextlib.ExitStack()
    restore.callback(_switch.set, _switch.set(setting))
    return restore


def enable(min_elements: SupportsIndex | None = None) -> contextlib.AbstractContextManager[object]:
    """Run PyTorch's scatters and gathers of rows on our kernels, from now on and in the whole process.

    Calls with fewer updates than `min_elements` go to PyTorch; by default, those that it would not pay to serve. The
    result is a context manager that restores the state from before this call.

    >>> before = served_calls()["index_add"]
    >>> with enable():
    ...     torch.zeros(3).index_add(0, torch.tensor([2, 2]), torch.ones(2))
    tensor([0., 0., 2.])
    >>> served_calls()["index_add"] - before
    1
    """
    if min_elements is None:
        return _set_until_exit(_DEFAULT_MIN_ELEMENTS)
    least = operator.index(min_elements)
    if least < 0:
        raise ValueError(f"min_elements must not be negative, but is {least}")
    return _set_until_exit(dict.fromkeys(_OVERLOADS, min(least, torch.iinfo(torch.int64).max)))


def disable() -> contextlib.AbstractContextManager[object]:
    """Give PyTorch its own kernels back. The result is a context manager, as that of `enable` is."""
    return _set_until_exit(None)


def served_calls() -> dict[str, int]:
    """Return how many calls of each op have run on our kernels since the import.

    An op of PyTorch's counts under the name of its functional form, and a function of this module under its own.
    """
    counts = Counter(_ops.calls)
    for op, overloads in _OVERLOADS.items():
        counts[op] += sum(_KERNELS[overload].served_calls for overload in overloads)
    return dict(counts)


class OurKernels(TorchDispatchMode):
    """Does for the calls inside a `with` block, on this thread alone, what `enable` does for all."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        name = func.name().removeprefix("aten::")
        kernel = _KERNELS.get("_index_put_impl_" if name == "index_put_" else name)
        result = kernel.serve(*args, **kwargs) if kernel is not None and not types else None
        return func(*args, **kwargs) if result is None else result
