"""PyTorch's own samples and bad inputs for the ops that `enable` serves."""

import importlib
import sys
import types
import unittest

import pytest
import torch

from .outcomes import assert_same_bits, compare

# PyTorch's samples import this package only for a base class, and conda-forge lacks it.
sys.modules.setdefault("expecttest", types.SimpleNamespace(TestCase=unittest.TestCase))
op_db = importlib.import_module("torch.testing._internal.common_methods_invocations").op_db

SCATTERS = ["scatter", "scatter_add", "scatter_reduce", "index_add", "index_reduce", "index_put"]
OPS = [op for op in op_db if op.name in [*SCATTERS, "index_select", "gather"]]
HALVES = (torch.float16, torch.bfloat16)


def tensors_of(sample):
    leaves = torch.utils._pytree.tree_leaves([sample.input, sample.args, sample.kwargs])
    return [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]


def is_for_pytorch(op, sample):
    """The samples that docs/pytorch.md says are passed on."""
    dtype, reduce = sample.input.dtype, sample.kwargs.get("reduce", op.variant_test_name)
    if any(tensor.numel() == 0 for tensor in tensors_of(sample)) or dtype == torch.complex32:
        return True
    if op.name == "index_add":
        return sample.kwargs.get("alpha", 1) not in (1, -1) or dtype.is_complex or dtype == torch.bool
    if op.name == "index_put":
        return len(sample.args[0]) != 1 or sample.args[0][0].dtype == torch.bool
    if op.name == "scatter" and not isinstance(sample.args[2], torch.Tensor) and dtype in HALVES:
        return bool(reduce)
    if op.name == "scatter" and isinstance(sample.args[2], complex):
        return True
    return dtype.is_complex and reduce in ("prod", "multiply")


def tolerance_for(op, sample):
    reduce = sample.kwargs.get("reduce", op.variant_test_name)
    if sample.input.dtype in HALVES and reduce not in ("amin", "amax"):
        return lambda actual, expected: torch.testing.assert_close(actual, expected, rtol=0.03, atol=0.2)
    if reduce == "mean" and sample.input.is_floating_point():
        return torch.testing.assert_close
    return assert_same_bits


@pytest.mark.parametrize("op", OPS, ids=lambda op: op.formatted_name)
def test_samples(op):
    variants = [op.op] if op.inplace_variant is None else [op.op, op.inplace_variant]
    served_samples = 0
    for dtype in sorted(op.supported_dtypes("cpu"), key=str):
        for sample in op.sample_inputs("cpu", dtype):
            for variant in variants:
                expected, served = compare(
                    lambda: variant(sample.input.clone(), *sample.args, **sample.kwargs),  # noqa: B023
                    tolerance_for(op, sample),
                )
                if (
                    expected.error is None
                    and op.name not in ("index_select", "gather")
                    and not is_for_pytorch(op, sample)
                ):
                    assert served == {op.name: 1}, sample
                served_samples += served.get(op.name, 0)
    assert served_samples > 0 or op.name == "gather"  # none of its samples has an expanded index


@pytest.mark.parametrize("op", [op for op in OPS if op.error_inputs_func], ids=lambda op: op.formatted_name)
def test_bad_inputs(op):
    # A failed call may have resized its `out`, so each of the two calls gets its own copy of the input.
    for copies in zip(op.error_inputs("cpu"), op.error_inputs("cpu"), strict=True):
        unused = [bad.sample_input for bad in copies]

        def call():
            sample = unused.pop()  # noqa: B023
            return op.op(sample.input, *sample.args, **sample.kwargs)

        assert issubclass(compare(call)[0].error[0], copies[0].error_type)
