"""Seeded calls of every served op, in many layouts and some of them wrong, with and without `enable`."""

import math
import random

import pytest
import torch

from .outcomes import assert_same_bits, compare

DTYPES = [torch.float32] * 4 + [
    *(torch.float64, torch.float16, torch.bfloat16, torch.complex64, torch.complex128, torch.bool),
    *(torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.uint16, torch.float8_e5m2),
]
NUMBERS = [0, -0.0, 1, -1, True, 2.5, 0.1, 300, -129, 65520.0, 1e39, 2**40 + 1, 2**63, math.inf, math.nan, 1j, 2 + 0j]


class Draw(random.Random):
    def rarely(self):
        return self.random() < 0.03

    def shape(self):
        return [self.choice([1, 2, 3, 5, 17] * 6 + [0]) for _ in range(self.choice([0, 1, 1, 2, 2, 2, 3, 3]))]

    def almost(self, shape):
        if self.rarely():
            return self.shape()
        return [max(length + self.choice([-1, 1]), 0) if self.rarely() else length for length in shape]

    def laid_out(self, tensor):
        """Much the same values, perhaps permuted, stepped, expanded or lazily negated."""
        kind = self.choice(["dense"] * 4 + ["permuted", "stepped", "expanded", "lazy"])
        if kind == "lazy" and tensor.dtype in (torch.float32, torch.complex64):
            return tensor.conj() if tensor.is_complex() else torch._neg_view(tensor)
        if kind in ("dense", "lazy") or tensor.dim() == 0 or tensor.numel() == 0:
            return tensor
        dim = self.randrange(tensor.dim())
        if kind == "permuted":
            return tensor.transpose(0, dim).contiguous().transpose(0, dim)
        if kind == "stepped":
            return torch.stack([tensor, tensor], dim + 1).select(dim + 1, 0)
        return tensor.narrow(dim, 0, 1).expand(tensor.shape)

    def values(self, shape, dtype, exact):
        """With `exact`, or in a narrow dtype, sums and products of them are exact in any order."""
        dtype = self.choice(DTYPES) if self.rarely() else dtype
        if exact or dtype.itemsize < 4 or not (dtype.is_floating_point or dtype.is_complex):
            tensor = torch.randint(0 if dtype == torch.uint8 else -1, 2, shape).to(dtype)
        else:
            tensor = torch.randn(shape, dtype=dtype)
        if dtype.is_floating_point and dtype.itemsize > 1 and self.random() < 0.3:
            special = torch.tensor([0.0, -0.0, -0.0, math.inf, -math.inf, math.nan], dtype=dtype)
            tensor = torch.where(torch.rand(shape) < 0.3, special[torch.randint(6, shape)], tensor)
        return self.laid_out(tensor)

    def index(self, shape, length):
        index = torch.randint(max(length, 1), shape)
        if self.random() < 0.2:  # only one such value, as PyTorch's threads race to report theirs
            index[torch.rand(shape) < 0.3] = self.choice([-1, -length, -length - 1, length])
        dtype = self.choice([torch.int64] * 12 + [torch.int32] * 3 + [torch.int16])
        return self.laid_out(index.to(dtype))

    def full_index(self, shape, dim, length):
        if not shape or self.random() < 0.5:
            return self.index(shape, length)
        return self.index([n if d == dim else 1 for d, n in enumerate(shape)], length).expand(shape)


def random_call(op, draw):
    """Returns a tensor, and the other arguments of its method."""
    shape, dtype = draw.shape(), draw.choice(DTYPES)
    reduce = draw.choice(["sum", "prod", "mean", "amin", "amax"] * 6 + ["max", "add"]) if "reduce" in op else None
    exact = reduce == "mean"
    data = draw.values(shape, dtype, exact)
    dim = draw.randrange(max(len(shape), 1))
    length = shape[dim] if shape else 1
    given_dim = len(shape) + 1 if draw.rarely() else dim - draw.choice([0, max(len(shape), 1)])
    count = draw.choice([1, 4, 9])
    slices = [count if d == dim else n for d, n in enumerate(shape)]
    options = {"include_self": draw.random() < 0.5} if reduce else {}
    last = [reduce] if reduce else []

    if op.startswith("scatter") or op == "gather":
        args = [given_dim, draw.full_index(draw.almost(slices), dim, length)]
        if op == "scatter" and draw.random() < 0.4:
            options = {"reduce": draw.choice(["add", "multiply", "sum"])}
        if op == "scatter" and draw.random() < 0.5:
            return data, [*args, draw.choice(NUMBERS)], options
        return data, args if op == "gather" else [*args, draw.values(draw.almost(slices), dtype, exact), *last], options
    if op in ("index_put", "index"):
        index = draw.index(draw.choice([[count], [count], [2, 3], [3, 1], []]), length)
        if op == "index":
            return data, [[index]], {}
        picked = [*shape[:dim], *index.shape, *shape[dim + 1 :]]
        broadcast = [1 if draw.random() < 0.1 else n for n in picked][draw.choice([0, 0, 0, 1, len(picked)]) :]
        return (
            data,
            [[None] * dim + [index], draw.values(draw.almost(broadcast), dtype, exact), draw.random() < 0.6],
            {},
        )
    args = [given_dim, draw.index(draw.almost([count if shape else 1]), length)]
    if op == "index_reduce" and reduce == "prod" and data.dtype in (torch.float16, torch.bfloat16):
        return random_call(op, draw)  # PyTorch's own kernel crashes on some of these
    if op == "index_add" and draw.random() < 0.3:
        options = {"alpha": draw.choice([1, 1.0, -1, -1.0, 0.3, True])}
    if op == "index_select":
        return data, args, {}
    return data, [*args, draw.values(draw.almost(slices), dtype, exact), *last], options


def copy_of(tensor):
    """A copy with the same strides, and the same lazy sign."""
    copy = tensor.new_empty(0).set_(
        tensor.untyped_storage().clone(), tensor.storage_offset(), tensor.shape, tensor.stride()
    )
    return copy.conj() if tensor.is_conj() else torch._neg_view(copy) if tensor.is_neg() else copy


GATHERS = ["index_select", "index", "gather"]
SCATTERS = ["scatter", "scatter_add", "scatter_reduce", "index_add", "index_reduce", "index_put"]


@pytest.mark.parametrize("op", [*SCATTERS, *GATHERS])
def test_a_program_cannot_tell(op, calls=300):
    draw = Draw(op)
    served_calls = failed_calls = 0
    for _ in range(calls):
        data, args, options = random_call(op, draw)
        owner = (
            torch.ops.aten if op in ("index", "index_put") else torch.Tensor
        )  # only ATen's ops take None as an index
        method = getattr(owner, op if op in GATHERS or draw.random() < 0.5 else f"{op}_")
        # Which of two zeros is the greater varies in PyTorch.
        signed_zeros = not any(arg in ("amin", "amax") for arg in args if isinstance(arg, str))

        def assert_same(actual, expected):
            if actual.dtype == torch.float8_e5m2:
                actual, expected = actual.float(), expected.float()
            assert_same_bits(actual, expected, signed_zeros)  # noqa: B023

        try:
            expected, served = compare(lambda: method(copy_of(data), *args, **options), assert_same)  # noqa: B023
        except AssertionError as error:
            error.add_note(f"{method} of {data} with the strides {data.stride()}, {args}, {options}")
            raise
        served_calls += served.get(op, 0)
        failed_calls += expected.error is not None
    assert served_calls > calls // 10 and failed_calls > calls // 20
