"""Other forms of an array, with the same values."""

import numpy as np


class DLPack:
    def __init__(self, source):
        self.source = source

    def __dlpack__(self, **options):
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
