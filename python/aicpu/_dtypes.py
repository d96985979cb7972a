"""The library's dtypes by name. It is NumPy's name where NumPy or ml_dtypes has the dtype."""

import importlib
from typing import Any

import numpy as np

# fmt: off
NAMES = dict(enumerate([
    "float32", "float16", "int8", "int32", "uint8", "", "int16", "uint16", "uint32", "int64", "uint64", "float64",
    "bool", "string", "dual_sub_int8", "dual_sub_uint8", "complex64", "complex128", "qint8", "qint16", "qint32",
    "quint8", "quint16", "resource", "string_ref", "dual", "", "bfloat16", "undefined", "int4", "uint1", "int2",
    "uint2", "complex32", "hifloat8", "float8_e5m2", "float8_e4m3fn", "float8_e8m0fnu", "float6_e3m2", "float6_e2m3",
    "float4_e2m1", "float4_e1m2",
]))
# fmt: on
VALUES = {name: value for value, name in NAMES.items() if name}

_IN_NUMPY = {name: np.dtype(name) for name in VALUES if hasattr(np, name)}
_IN_ML_DTYPES = ("bfloat16", "float8_e5m2", "float8_e4m3fn", "float8_e8m0fnu")


def to_numpy(name: str) -> np.dtype[Any] | None:
    """None for a dtype that no array can bring to an op."""
    if name in _IN_ML_DTYPES:
        importlib.import_module("ml_dtypes")  # which teaches NumPy the name
        return np.dtype(name)
    return _IN_NUMPY.get(name)
