"""Opens the extension and modules of kernels so that they bind to the package's own libraries."""

import ctypes
import importlib.util
import os
from pathlib import Path

_REGISTRY = "_ZN5aicpu17CpuKernelRegister8InstanceEv"  # CpuKernelRegister::Instance, which every aicpu has


def open_library(path: str) -> ctypes.CDLL:
    # An aicpu that the program links, or that was opened with RTLD_GLOBAL, comes first unless the binding is deep.
    # That is not for every process, as it also bypasses a preloaded allocator, and sanitizers refuse it.
    shadowed = hasattr(ctypes.CDLL(None), _REGISTRY)
    return ctypes.CDLL(path, os.RTLD_NOW | (os.RTLD_DEEPBIND if shadowed else 0))


def _open_extension() -> Path:
    spec = importlib.util.find_spec("aicpu._native")
    if spec is None or spec.origin is None:
        raise ImportError("aicpu's extension is missing. Install the package: its sources cannot be imported.")
    open_library(spec.origin)
    return Path(spec.origin).resolve()


# It holds lib and include. An editable install keeps the Python files elsewhere.
PACKAGE = _open_extension().parent
