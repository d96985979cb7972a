"""Runs a call with PyTorch's kernels and with ours, and compares all that a program can see."""

import contextlib
import warnings
from dataclasses import dataclass

import torch

import aicpu.torch


@contextlib.contextmanager
def counting():
    """Gives a dict that, after the block, holds the ops that were served in it and how often."""
    served, before = {}, aicpu.torch.served_calls()
    try:
        yield served
    finally:
        served |= {op: count - before[op] for op, count in aicpu.torch.served_calls().items() if count > before[op]}


@dataclass
class Outcome:
    result: torch.Tensor | None
    error: tuple[type, str] | None
    warnings: list[str]


def outcome_of(call):
    torch.set_warn_always(True)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                result, error = call(), None
            except Exception as raised:
                result, error = None, (type(raised), str(raised))
    finally:
        torch.set_warn_always(False)
    return Outcome(result, error, [str(warning.message) for warning in caught])


def assert_same_bits(actual, expected, signed_zeros=True):
    """The payloads of NaNs aside."""
    torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True, check_stride=True)
    if expected.is_complex():
        actual, expected = torch.view_as_real(actual.resolve_conj()), torch.view_as_real(expected.resolve_conj())
    if signed_zeros and expected.is_floating_point():
        assert torch.equal(actual.signbit() | actual.isnan(), expected.signbit() | expected.isnan())


def compare(call, assert_same=assert_same_bits):
    """`call` must make afresh whatever it writes. Returns PyTorch's outcome, and the ops that we served."""
    expected = outcome_of(call)
    with counting() as served, aicpu.torch.enable(min_elements=0):
        actual = outcome_of(call)
    assert (actual.error, actual.warnings) == (expected.error, expected.warnings)
    if expected.error is None:
        assert actual.result._version == expected.result._version
        assert actual.result.stride() == expected.result.stride()
        assert_same(actual.result, expected.result)
    return expected, served
