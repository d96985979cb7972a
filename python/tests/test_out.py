import numpy as np
import pytest
from forms import DLPack, OldDLPack, backwards, read_only, strided, swapped, unaligned
from support import assert_same

import aicpu

CALLS = {
    "scatter_elements": lambda **out: aicpu.scatter_elements([1, 2, 3], [0], [9], **out),
    "invert_permutation": lambda **out: aicpu.invert_permutation([1, 2, 0], **out),
    "repeat_interleave": lambda **out: aicpu.repeat_interleave([1, 2], [2, 1], **out),
    "linspace": lambda **out: aicpu.linspace(1, 5, 3, np.int64, **out),
    "run_op": lambda **out: aicpu.run_op("InvertPermutation", [1, 2, 0], **out),
    "sparse_reshape": lambda out=None: aicpu.sparse_reshape([[5]], [6], [1, 2, 3], out=(None, out))[1],
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
def test_out_is_written_and_returned(call):
    out, shared = np.zeros((2, 3), np.int64)
    assert call(out=out) is out
    tensor = DLPack(shared)
    assert call(out=tensor) is tensor
    assert_same(out, call())
    assert_same(shared, call())


@each_call
@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (read_only, "read-only"),
        (lambda x: DLPack(read_only(x)), "read-only"),
        (OldDLPack, r"DLPack is older than 1\.0, as in PyTorch before 2\.9"),
        (unaligned, "not aligned"),
        (swapped, "byte order"),
        (lambda x: x.astype(float), "dtype float64"),
        (lambda x: x[:2], r"shape \[2\]"),
    ],
)
def test_an_out_that_cannot_take_the_result(call, form, cause):
    with pytest.raises(ValueError, match=cause):
        call(out=form(np.zeros(3, np.int64)))


@each_call
def test_a_list_is_no_out(call):
    with pytest.raises(TypeError, match=r"out.* not (list|int)"):
        call(out=[0, 0, 0])


def test_sparse_reshape_takes_a_pair():
    out = np.empty((1, 2), np.int64), np.empty(2, np.int64)
    indices, shape = aicpu.sparse_reshape([[5]], [6], [-1, 2], out=out)
    assert indices is out[0] and shape is out[1]
    assert (indices.tolist(), shape.tolist()) == ([[2, 1]], [3, 2])
    with pytest.raises(TypeError, match="pair"):
        aicpu.sparse_reshape([[5]], [6], [-1, 2], out=out[0])
    with pytest.raises(ValueError, match="pair"):
        aicpu.sparse_reshape([[5]], [6], [-1, 2], out=out[:1])


def test_scatter_in_place():
    data = np.array([1, 2, 3])
    assert aicpu.scatter_elements(data, [2], [10], reduction="add", out=data) is data
    with pytest.raises(ValueError, match=r"indices\[1\] = 3"):
        aicpu.scatter_elements(data, [0, 3], [7, 7], out=data)
    assert data.tolist() == [1, 2, 13]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.uint8])
def test_linspace_takes_the_dtype_of_out(dtype):
    assert_same(aicpu.linspace(0, 4, 3, out=np.empty(3, dtype)), np.array([0, 2, 4], dtype))
    assert_same(aicpu.run_op("LinSpace", 0, 4, 3, out=np.empty(3, dtype)), np.array([0, 2, 4], dtype))


def by_name(op, **attrs):
    return lambda *inputs, out: aicpu.run_op(op, *inputs, out=out, **attrs)


ADDS = [
    lambda *inputs, out: aicpu.scatter_elements(*inputs, 0, "add", out=out),
    by_name("ScatterElements", reduction="add"),
]
INVERSIONS = [aicpu.invert_permutation, by_name("InvertPermutation")]
each_layout = pytest.mark.parametrize("layout", [np.array, strided, backwards])


@each_layout
@pytest.mark.parametrize("add", ADDS)
def test_a_failed_scatter_in_place_leaves_its_data(layout, add):
    x = layout(np.zeros(4))
    with pytest.raises(ValueError, match=r"indices\[32\] = 9"):
        add(x, [0] * 32 + [9], [1.0] * 33, out=x)
    assert x.tolist() == [0] * 4


@each_layout
@pytest.mark.parametrize("invert", INVERSIONS)
def test_an_inversion_in_place(layout, invert):
    x = layout(np.array([1, 2, 3, 0]))
    assert invert(x, out=x).tolist() == [3, 0, 1, 2]
    x = layout(np.array([1, 2, 0, 2]))
    with pytest.raises(ValueError, match=r"x\[3\] = 2 repeats"):
        invert(x, out=x)
    assert x.tolist() == [1, 2, 0, 2]


@pytest.mark.parametrize("invert", INVERSIONS)
@pytest.mark.parametrize(
    "form",
    [
        lambda x: x.view(np.uint64),
        lambda x: x.view(x.dtype.newbyteorder()),
        lambda x: DLPack(x.view(np.uint64)),
        lambda x: [x[i, ...] for i in range(4)],
    ],
)
def test_a_failed_call_leaves_an_input_that_it_converted(form, invert):
    x = np.array([1, 2, 0, 2])
    with pytest.raises(ValueError, match=r"repeats|outside"):
        invert(form(x), out=x)
    assert x.tolist() == [1, 2, 0, 2]


def test_either_output_of_a_reshape_may_be_an_input():
    indices, shape = np.array([[0, 1], [1, 2]]), np.array([2, 3])
    aicpu.sparse_reshape(indices, shape, [3, -1], out=(indices, shape))
    assert (indices.tolist(), shape.tolist()) == ([[0, 1], [2, 1]], [3, 2])
    indices[1, 1] = 7
    with pytest.raises(ValueError, match=r"indices\[1, 1\] = 7"):
        aicpu.sparse_reshape(indices, shape, [1, -1], out=(indices, shape))
    assert (indices.tolist(), shape.tolist()) == ([[0, 1], [2, 7]], [3, 2])


@pytest.mark.parametrize(
    ("op", "lengths"),
    [
        *((add, [4, 3, 3]) for add in ADDS),
        *((invert, [4]) for invert in INVERSIONS),
        (aicpu.repeat_interleave, [2, 2]),
        (by_name("RepeatInterleave"), [2, 2]),
        (aicpu.linspace, [1, 1, 1]),
    ],
)
def test_inputs_that_overlap_out_act_as_their_copies(op, lengths):
    rng, successes = np.random.default_rng(3), 0

    def view(memory, length):
        stepped = memory[:: rng.choice([1, 1, 2, -1])]
        return stepped[rng.integers(len(stepped) - length + 1) :][:length]

    for _ in range(1500):
        memory = rng.permutation(8) % 5
        inputs, out = [view(memory, length) for length in lengths], view(memory, 4)
        copies = [x.copy() for x in inputs]
        try:
            expected = op(*copies, out=out.copy())
        except ValueError:
            with pytest.raises(ValueError):
                op(*inputs, out=out)
            assert [x.tolist() for x in inputs] == [x.tolist() for x in copies]
        else:
            assert_same(op(*inputs, out=out), expected)
            successes += 1
    assert 10 < successes < 1490
