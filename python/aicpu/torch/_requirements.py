"""Checks that PyTorch is there and new enough, and opens the extension."""

import importlib.util

from .._libraries import open_library

OLDEST = (2, 10)  # the first whose stable C ABI lends its threads

try:
    import torch
except ModuleNotFoundError as error:
    if error.name != "torch":
        raise
    raise ModuleNotFoundError("aicpu.torch needs PyTorch. Install the extra aicpu[torch].", name="torch") from None

if tuple(int(part) for part in torch.__version__.split(".")[:2]) < OLDEST:
    raise ImportError(f"aicpu.torch needs PyTorch {OLDEST[0]}.{OLDEST[1]} or later, but this is {torch.__version__}")

_extension = importlib.util.find_spec("aicpu.torch._native")
assert _extension is not None and _extension.origin is not None
open_library(_extension.origin)
