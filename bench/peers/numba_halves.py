"""Numba has no float16 or bfloat16, so its loops hold their bits as int16, and convert them to float32 and back."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-not-found]
from numba.extending import intrinsic


def _widen_float16(context: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fpext(builder.bitcast(arguments[0], ir.HalfType()), ir.FloatType())

    return numba.float32(numba.int16), emit


def _narrow_float16(context: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fptrunc(arguments[0], ir.HalfType()), ir.IntType(16))

    return numba.int16(numba.float32), emit


def _widen_bfloat16(bits: np.int16) -> Any:
    return np.int32(bits << 16).view(np.float32)


def _narrow_bfloat16(value: np.float32) -> Any:
    bits = np.float32(value).view(np.int32)
    return np.int16((bits + 0x7FFF + (bits >> 16 & 1)) >> 16)  # rounds to nearest even


CONVERSIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float16": (intrinsic(_widen_float16), intrinsic(_narrow_float16)),
    "bfloat16": (numba.njit(_widen_bfloat16), numba.njit(_narrow_bfloat16)),
}
