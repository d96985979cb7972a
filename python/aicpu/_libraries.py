"""Opens the extension and modules of kernels so that they bind to the package's own libraries."""

import ctypes
import importlib.util
import os
import struct
from pathlib import Path

_REGISTRY = "_ZN5aicpu17CpuKernelRegister8InstanceEv"  # CpuKernelRegister::Instance, which every aicpu has
OLD_STRING_ABI = "The code is compiled with -D_GLIBCXX_USE_CXX11_ABI=0, but aicpu is not. Build it without that flag."


def open_library(path: str) -> ctypes.CDLL:
    with open(path, "rb") as file:
        header = file.read(64)
    # The loader would die of SIGBUS on part of a library. A whole one ends with its table of sections.
    if len(header) == 64 and header.startswith(b"\x7fELF\x02"):
        offset, entry_size, entries = struct.unpack_from("=Q10xHH", header, 40)
        if os.path.getsize(path) < offset + entry_size * entries:
            raise OSError("the file is cut short")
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


# The folder that holds lib and include. An editable install keeps the Python files elsewhere.
PACKAGE = _open_extension().parent
