"""PyTorch's ways, without PyTorch: a stand-in that shares memory as 2.8 or 2.9 does."""

import pytest
from forms import require_dlpack_1
from support import run_python

PYTORCH = """
import sys
from types import SimpleNamespace as Names

class Tensor:
    layout, is_nested = "strided", False
    def __init__(self, array, requires_grad=False, offset=0):
        self.array, self.requires_grad, self.offset, self.version = array, requires_grad, offset, 0
    def detach(self):
        return Tensor(self.array, False, self.offset)
    def is_neg(self):
        return False
    is_conj = is_neg
    def storage_offset(self):
        return self.offset
    def __dlpack__(self, **options):
        if options and not HAS_DLPACK_1:
            raise TypeError("__dlpack__() got an unexpected keyword argument 'max_version'")
        if self.requires_grad:
            raise RuntimeError("Can't export tensors that require gradient, use tensor.detach()")
        return self.array.__dlpack__(**options)

def increment_version(tensor):
    tensor.version += 1

torch = sys.modules["torch"] = Names(
    Tensor=Tensor,
    strided="strided",
    is_grad_enabled=lambda: True,
    autograd=Names(
        graph=Names(increment_version=increment_version),
        forward_ad=Names(unpack_dual=lambda tensor: Names(tangent=None)),
    ),
    _C=Names(_functorch=Names(is_functorch_wrapped_tensor=lambda tensor: False)),
)

def show(op, *arguments, **options):
    try:
        print(op(*arguments, **options))
    except ValueError as error:
        print(error)
"""
each_version = pytest.mark.parametrize("version", [(2, 8), (2, 9)], ids=str)


def run(version, script):
    return run_python(f"HAS_DLPACK_1 = {version >= (2, 9)}\n{PYTORCH}\n{script}").strip()


@each_version
def test_a_tensor_that_requires_grad_is_read_only_with_gradients_off(version):
    call = "show(aicpu.repeat_interleave, Tensor(np.ones(1), True), 2)"
    refusal, result = run(version, f"{call}; torch.is_grad_enabled = lambda: False; {call}").splitlines()
    assert refusal.startswith("x cannot be read: it requires grad")
    assert result == "[1. 1.]"


def test_an_out_from_before_dlpack_1():
    assert "PyTorch before 2.9" in run((2, 8), "show(aicpu.linspace, 0, 1, 1, out=Tensor(np.ones(1)))")


def test_only_a_write_raises_the_version():
    require_dlpack_1()
    script = "x, y = Tensor(np.arange(2)), Tensor(np.arange(2)); aicpu.invert_permutation(x, out=y)"
    assert run((2, 9), f"{script}; print(x.version, y.version)") == "0 1"


@each_version
def test_an_address_that_is_only_an_offset_is_refused(version):
    script = "x = np.arange(2); show(aicpu.invert_permutation, Tensor(x, offset=x.ctypes.data // 8))"
    assert run(version, script) == "x cannot be read: it has no data"
