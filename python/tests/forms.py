"""Other forms of an array, with the same values."""

import numpy as np
import pytest


def require_dlpack_1():
    """The tests' stand-ins for tensors leave their exports to NumPy."""
    if np.lib.NumpyVersion(np.__version__) < "2.1.0":
        pytest.skip("NumPy exports DLPack 1.0 only from 2.1")


class DLPack:
    def __init__(self, source):
        self.source = source

    def __dlpack__(self, **options):
        require_dlpack_1()
        return self.source.__dlpack__(**options)


class OldDLPack(DLPack):
    def __dlpack__(self):
        return self.source.__dlpack__()


def read_only(x):
    return np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)


def unaligned(x):
    return np.frombuffer(bytearray(b"\0" + x.tobytes()), x.dtype, offset=1).reshape(x.shape)


def strided(x):
    return np.stack([x, x], axis=-1)[..., 0]


def fortran(x):
    return np.array(x, order="F")


def backwards(x):
    return np.flip(np.flip(x).copy()) if x.ndim else x


def swapped(x):
    return x.astype(x.dtype.newbyteorder())


def field(x):
    records = np.zeros(x.shape, [("value", x.dtype), ("other", x.real.dtype)])
    records["value"] = x
    return records["value"]


def random_view(rng, x):
    """Permuted, stepped, reversed and padded. The rest of its base holds ones."""
    order, steps = rng.permutation(x.ndim), rng.choice([1, 1, 1, 2, 3, -1, -2], x.ndim)
    spans = np.array(x.shape) * abs(steps)
    margins = rng.integers(0, 2, x.ndim)
    view = np.ones((spans + 2 * margins)[order], x.dtype).transpose(np.argsort(order))
    view = view[tuple(map(slice, margins, margins + spans))][tuple(slice(None, None, step) for step in steps)]
    view[...] = x
    return view
