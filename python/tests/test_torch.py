from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from support import FLOAT8S, REDUCTIONS, assert_same, scatter_inputs

import aicpu

torch = pytest.importorskip("torch")

DTYPES = [torch.uint8, torch.int32, torch.int64, torch.float16, torch.bfloat16, torch.float32, torch.float64]
NAMES = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax", "mean": "mean"}


def to_numpy(tensor):
    return tensor.float().numpy().astype(ml_dtypes.bfloat16) if tensor.dtype == torch.bfloat16 else tensor.numpy()


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("reduction", REDUCTIONS)
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_scatter_elements(dtype, reduction, axis):
    data, indices, updates = map(torch.from_numpy, scatter_inputs(np.int64, axis))
    data, updates = data.to(dtype), updates.to(dtype)
    if reduction == "none":
        expected = data.scatter(axis, indices, updates)
    else:
        expected = data.scatter_reduce(axis, indices, updates, NAMES[reduction])
    assert_same(aicpu.scatter_elements(data, indices, updates, axis, reduction), to_numpy(expected))


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64, torch.float32, torch.float64], ids=str)
@pytest.mark.parametrize("reduction", NAMES)
@pytest.mark.parametrize("include_self", [True, False])
def test_scatter_reduce(dtype, reduction, include_self):
    data, indices, updates = map(torch.from_numpy, scatter_inputs(np.int64, 1))
    data, updates = data.to(dtype), updates.to(dtype)
    expected = data.scatter_reduce(1, indices, updates, NAMES[reduction], include_self=include_self)
    assert_same(
        aicpu.scatter_elements(data, indices, updates, 1, reduction, include_self=include_self), expected.numpy()
    )


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_index_add_copy_and_fill(dtype, axis):
    data = (torch.arange(120) % 7).reshape(6, 5, 4).to(dtype).permute(2, 0, 1)
    repeated, distinct = torch.tensor([3, 0, 3]), torch.tensor([3, 0, 2])
    source = (data + 1).narrow(axis, 1, 3)
    for arguments, expected in [
        ((repeated, source, axis, "add"), data.index_add(axis, repeated, source)),
        ((distinct, source, axis), data.index_copy(axis, distinct, source)),
        ((repeated, 9, axis), data.index_fill(axis, repeated, 9)),
    ]:
        assert_same(aicpu.scatter_elements(data, *arguments), to_numpy(expected))
        in_place = data.clone()
        aicpu.scatter_elements(in_place, *arguments, out=in_place)
        assert not in_place.is_contiguous() and torch.equal(in_place, expected)


@pytest.mark.parametrize("dtype", [*DTYPES, torch.bool, torch.complex64], ids=str)
def test_repeat_interleave_of_views(dtype):
    x = torch.arange(24).reshape(4, 6).to(dtype)
    for view in (x, x[1:], x.T, x[:, ::2], x[:1].expand(3, 6), x[:0]):
        for repeats, axis in [(2, None), (torch.arange(view.shape[1]), 1)]:
            assert_same(aicpu.repeat_interleave(view, repeats, axis), to_numpy(view.repeat_interleave(repeats, axis)))


def test_linspace():
    result = aicpu.linspace(torch.tensor(-3), torch.tensor(7.5), torch.tensor(1001), np.float32)
    np.testing.assert_allclose(result, torch.linspace(-3, 7.5, 1001).numpy(), rtol=0, atol=4e-6)


def test_scalar_tensors_beside_python_numbers():
    result = aicpu.scatter_elements(torch.zeros(2), [torch.tensor(1), 0], [torch.tensor(1.5), 2])
    assert_same(result, np.array([2, 1.5], np.float32))


def test_a_list_of_tensors_that_numpy_cannot_read():
    rows = list(torch.tensor([[1, 2], [3, 4]], dtype=torch.bfloat16))
    assert aicpu.repeat_interleave(rows, [0, 2], axis=0).tolist() == [[3, 4], [3, 4]]


def test_pending_negation_and_conjugation_are_applied():
    conjugate = torch.tensor([1 + 2j]).conj()
    assert aicpu.repeat_interleave(conjugate, 1).tolist() == [1 - 2j]
    assert aicpu.repeat_interleave(conjugate.imag, 1).tolist() == [-2]
    assert aicpu.repeat_interleave(conjugate.expand(2**39), 0).size == 0
    with pytest.raises(ValueError, match="conjugated"):
        aicpu.repeat_interleave(np.ones(1, np.complex64), 1, out=conjugate)


@pytest.mark.parametrize("dtype", [torch.int8, torch.int64, torch.float32], ids=str)
def test_the_neg_bit_of_any_dtype_is_applied(dtype):
    negated = torch._neg_view(torch.tensor([-1, 0], dtype=dtype))
    assert aicpu.repeat_interleave(negated, 1).tolist() == [1, 0]
    assert aicpu.run_op("RepeatInterleave", negated, 1).tolist() == [1, 0]
    assert aicpu.linspace(negated[0], 3, 2).tolist() == [1, 3]
    with pytest.raises(ValueError, match="negated"):
        aicpu.linspace(0, 1, 2, out=negated)


def test_a_failed_call_leaves_a_negated_input_that_overlaps_out():
    x = torch.tensor([-1, -2, 0, -2])
    with pytest.raises(ValueError, match="repeats"):
        aicpu.invert_permutation(torch._neg_view(x), out=x)
    assert x.tolist() == [-1, -2, 0, -2]


USES = {
    "data": lambda w: aicpu.scatter_elements(w, [0], 5),
    "updates": lambda w: aicpu.scatter_elements(torch.zeros(2), [0, 1], w, 0, "add"),
    "in a list": lambda w: aicpu.scatter_elements(torch.zeros(2), [0, 1], [2, w[0]]),
    "x": lambda w: aicpu.repeat_interleave(w, 2),
    "rows of x": lambda w: aicpu.repeat_interleave([w, w], 2),
    "start": lambda w: aicpu.linspace(w[0], 2, 2),
    "by name": lambda w: aicpu.run_op("RepeatInterleave", w, 2),
    "out": lambda w: aicpu.linspace(1, 2, 2, out=w),
    "out by name": lambda w: aicpu.run_op("LinSpace", 1, 2, 2, out=w),
}
each_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


@each_use
def test_a_gradient_is_never_dropped(use):
    weights = torch.nn.Parameter(torch.ones(2))
    expected = use(torch.ones(2)).tolist()
    for tensor in (weights, 3 * weights):
        with pytest.raises(ValueError, match=r"requires grad.*detach\(\).*aicpu\.torch"):
            use(tensor)
    with torch.no_grad():
        assert use(weights).tolist() == expected


@each_use
@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_a_tangent_is_never_dropped(use):
    expected = use(torch.ones(2)).tolist()
    with torch.autograd.forward_ad.dual_level(), torch.no_grad():
        assert use(torch.ones(2)).tolist() == expected
        with pytest.raises(ValueError, match=r"forward-mode tangent.*detach\(\).*aicpu\.torch"):
            use(torch.autograd.forward_ad.make_dual(torch.ones(2), torch.ones(2)))


def test_gradients_are_off_for_one_thread_only():
    weights = torch.ones(2, requires_grad=True)
    with torch.no_grad(), ThreadPoolExecutor() as pool:
        assert aicpu.repeat_interleave(weights, 1).tolist() == [1, 1]
        with pytest.raises(ValueError, match="requires grad"):
            pool.submit(aicpu.repeat_interleave, weights, 1).result()


@pytest.mark.skipif(torch.__version__ < "2.10", reason="it has no exchange API")
def test_an_ordinary_tensor_is_read_without_python():
    with torch.autograd.forward_ad.dual_level():
        assert aicpu._native.from_tensor(torch, torch.ones(2), False) is None
    assert aicpu._native.from_tensor(torch, torch.ones(2), False) is not None


@each_use
def test_a_tensor_under_vmap(use):
    with pytest.raises(ValueError, match="inside vmap"):
        torch.vmap(use)(torch.ones(3, 2))


class Subclass(torch.Tensor):
    pass


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("form", [torch.clone, torch.nn.Parameter, lambda x: x.as_subclass(Subclass)])
def test_out_itself_is_returned(dtype, form):
    data = form(torch.zeros(3, dtype=dtype))
    with torch.no_grad():
        assert aicpu.scatter_elements(data, [1], [5], out=data) is data
        assert aicpu.run_op("ScatterElements", data, [0], data[1:], out=data) is data
    assert data.tolist() == [5, 5, 0]
    assert data._version >= 2


def test_tensors_may_overlap_out():
    x = torch.tensor([1, 2, 0, 2])
    with pytest.raises(ValueError, match="repeats x"):
        aicpu.invert_permutation(x, out=x)
    assert x.tolist() == [1, 2, 0, 2]
    assert aicpu.scatter_elements(x, x[:2], x[2:], out=x).tolist() == [1, 0, 2, 2]


def test_a_write_does_not_reach_a_lazy_clone():
    original = torch.zeros(2)
    assert aicpu.linspace(1, 2, 2, out=original._lazy_clone()).tolist() == [1, 2]
    assert original.tolist() == [0, 0]


def test_an_unaligned_tensor():
    x = torch.frombuffer(bytearray(b"\0" + np.array([1, 2, 0]).tobytes()), dtype=torch.int64, offset=1)
    assert aicpu.invert_permutation(x).tolist() == [2, 0, 1]


def test_tensors_as_out():
    assert aicpu.repeat_interleave(torch.ones(2, 3), 0, 0, out=torch.empty(0, 3)).shape == (0, 3)
    out = torch.zeros(4)
    aicpu.linspace(1, 2, 2, np.float32, out=out[::2])
    assert out.tolist() == [1, 0, 2, 0]
    with pytest.raises(ValueError, match="overlaps itself"):
        aicpu.linspace(1, 2, 2, np.float32, out=out[:1].expand(2))


@pytest.mark.parametrize(
    ("tensor", "cause"),
    [
        (torch.ones(2, device="meta"), "meta"),
        (torch.ones(2).to_sparse(), "not dense: its layout is torch.sparse_coo"),
        (torch.nested.nested_tensor([torch.ones(2)], layout=torch.jagged), "not dense: its layout is nested"),
        (torch.ones(2).to(torch.float8_e5m2fnuz), "dtype is not supported"),
    ],
    ids=["meta", "sparse", "nested", "dtype"],
)
def test_tensors_that_cannot_be_read(tensor, cause):
    with pytest.raises(ValueError, match=f"x cannot be read: .*{cause}"):
        aicpu.repeat_interleave(tensor, 2)


@pytest.mark.parametrize("dtype", FLOAT8S, ids=str)
def test_float8(dtype):
    x = torch.tensor([1.0, 2.0, 4.0]).to(getattr(torch, dtype.name))
    assert_same(aicpu.repeat_interleave(x[::2], 2), np.array([1, 1, 4, 4], dtype))
    aicpu.scatter_elements(x, [1], 0.5, out=x)
    assert x.float().tolist() == [1, 0.5, 4]


WRITES = {
    "scatter_elements": lambda out: aicpu.scatter_elements(out, [0], [50], out=out),
    "invert_permutation": lambda out: aicpu.invert_permutation([1, 0], out=out),
    "repeat_interleave": lambda out: aicpu.repeat_interleave([50], 2, out=out),
    "linspace": lambda out: aicpu.linspace(50, 0, 2, np.int64, out=out),
    "new coordinates": lambda out: aicpu.sparse_reshape([[5]], [6], [2, 3], out=(out[None], None)),
    "new shape": lambda out: aicpu.sparse_reshape([[5]], [6], [2, 3], out=(None, out)),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_autograd_notices_a_write(write):
    weights, saved = torch.ones(2, requires_grad=True), torch.tensor([7, 8])
    loss = (weights * saved).sum()
    aicpu.scatter_elements(saved, [0], [50])
    loss.backward(retain_graph=True)
    write(saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_inference_tensors_are_written(write):
    with torch.inference_mode():
        inside, outside = torch.tensor([7, 8]), torch.tensor([7, 8])
        write(inside)
    write(outside)
    assert inside.tolist() == outside.tolist() != [7, 8]


def fake():
    with torch._subclasses.FakeTensorMode():
        return torch.ones(8, dtype=torch.int64)[2:4]


def freed():
    tensor = torch.ones(8, dtype=torch.int64)[2:4]
    tensor.untyped_storage().resize_(0)
    return tensor


@pytest.mark.parametrize("make", [fake, freed])
def test_a_slice_with_no_storage_is_refused(make):
    tensor = make()
    for call in [
        *WRITES.values(),
        aicpu.invert_permutation,
        lambda x: aicpu.repeat_interleave(x, 2),
        lambda x: aicpu.scatter_elements([1, 2], [0, 1], x),
        lambda x: aicpu.linspace(x, 1, 2),
    ]:
        with pytest.raises((ValueError, RuntimeError), match=r"it has no data|out of bounds for storage"):
            call(tensor)


def test_run_op_reads_and_writes_tensors():
    x, out = torch.tensor([1.0, 2.0], dtype=torch.bfloat16), torch.empty(3, dtype=torch.bfloat16)
    aicpu.run_op("RepeatInterleave", x, torch.tensor([2, 1], dtype=torch.uint8), axis=torch.tensor(0), out=out)
    assert (out.tolist(), out._version) == ([1, 1, 2], 1)
