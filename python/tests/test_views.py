"""Views are read and written where they are, and give what their dense copies give."""

import numpy as np
import pytest
from forms import DLPack, field, random_view, swapped, unaligned
from support import DTYPES, INTEGERS, REDUCTIONS, assert_same, peak_growth, values

import aicpu

PLAIN_DTYPES = [dtype for dtype in DTYPES if dtype.name != "bfloat16"]  # NumPy exports only these through DLPack


def random_shape(rng):
    shape = rng.integers(1, 6, rng.integers(1, 5))
    shape[rng.integers(len(shape))] *= rng.choice([1, 1, 20, 700])
    return shape


def scatter_call(rng, dtype):
    shape = random_shape(rng)
    axis = rng.integers(len(shape))
    index_shape = rng.integers(1, shape + 1) if rng.random() < 0.3 else shape.copy()
    index_shape[axis] = rng.integers(1, 2 * shape[axis] + 1)
    indices = rng.integers(0, min(shape[axis], 128), index_shape).astype(rng.choice(INTEGERS))
    reduction = rng.choice({"c": REDUCTIONS[:3], "b": REDUCTIONS}.get(dtype.kind, [*REDUCTIONS, "mean"]))
    if reduction == "mul" and dtype.kind == "c":
        reduction = "add"  # products overflow to NaN, whose payloads may differ
    options = {"axis": axis, "reduction": str(reduction), "include_self": rng.random() < 0.7}
    return aicpu.scatter_elements, [values(rng, shape, dtype), indices, values(rng, index_shape, dtype)], options


def repeat_call(rng, dtype):
    x = values(rng, random_shape(rng), dtype)
    axis = rng.choice([None, *range(x.ndim)])
    repeats = rng.integers(0, 4, rng.choice([1, x.size if axis is None else x.shape[axis]]))
    return aicpu.repeat_interleave, [x, repeats.astype(rng.choice(INTEGERS))], {"axis": axis}


def reshape_call(rng, _):
    def coordinates(*inputs, out=None):
        return aicpu.sparse_reshape(*inputs, out=(out, random_view(rng, np.zeros(3, np.int64))))[0]

    indices = rng.integers(0, 6, (rng.choice([1, 9, 5000]), 3)).astype(rng.choice(INTEGERS))
    return coordinates, [indices, np.array([6, 6, 6]), np.array([-1, 4, 9])], {}


def invert_call(rng, _):
    return aicpu.invert_permutation, [rng.permutation(rng.choice([1, 9, 70_000])).astype(rng.choice(["i4", "i8"]))], {}


def linspace_call(rng, dtype):
    dtype = dtype if dtype.kind in "iuf" else np.dtype(np.float32)
    ends = [np.array([end], dtype) for end in rng.integers(0, 100, 2)]
    return aicpu.linspace, [*ends, np.array([rng.choice([1, 9, 70_000])])], {"dtype": dtype}


def maybe_expanded(rng, x):
    return np.broadcast_to(x[tuple(slice(1 if rng.random() < 0.3 else None) for _ in x.shape)], x.shape)


@pytest.mark.parametrize("draw", [scatter_call, repeat_call, reshape_call, invert_call, linspace_call])
@pytest.mark.parametrize(("wrap", "dtypes"), [(np.asarray, DTYPES), (DLPack, PLAIN_DTYPES)], ids=["numpy", "dlpack"])
def test_random_views(draw, wrap, dtypes):
    rng = np.random.default_rng(7)
    for _ in range(200):
        op, inputs, options = draw(rng, rng.choice(dtypes))
        views = [random_view(rng, x) for x in inputs]
        if draw in (scatter_call, repeat_call):
            views = [maybe_expanded(rng, view) for view in views]
        elif draw is reshape_call:
            views[0] = maybe_expanded(rng, views[0])
        expected = op(*(view.copy() for view in views), **options)
        assert_same(op(*map(wrap, views), **options), expected)

        in_place = draw is scatter_call and rng.random() < 0.5
        out = random_view(rng, views[0] if in_place else np.zeros_like(expected))
        if in_place:
            views[0] = out
        op(*map(wrap, views), **options, out=wrap(out))
        assert_same(out, expected)
        out[...] = 1
        assert (out.base == 1).all(), "a byte between the elements was written"


def test_errors_name_the_first_position_of_a_view():
    indices = np.array([[0, 7], [8, 0]])
    with pytest.raises(ValueError, match=r"indices\[0, 1\] = 8"):
        aicpu.scatter_elements(np.zeros((2, 2)), indices.T, 1)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_strides_that_are_not_whole_elements(dtype):
    x = field(np.array([1 + 2j, 3 + 4j, 5 + 6j], dtype))
    assert x.flags.aligned and x.strides[0] % x.itemsize != 0
    assert_same(aicpu.repeat_interleave(x, 2), x.repeat(2))
    with pytest.raises(ValueError, match="its strides are not whole elements"):
        aicpu.repeat_interleave(x.copy(), 1, out=x)
    assert aicpu.repeat_interleave(x[2:], 1, out=x[:1]).tolist() == [5 + 6j]


def test_a_view_that_may_overlap_out_is_copied():
    x = np.array([1, 2, 0, 3])
    assert aicpu.invert_permutation(x[::-1], out=x).tolist() == [1, 3, 2, 0]
    assert aicpu.repeat_interleave(x[::2], 2, out=x).tolist() == [1, 1, 2, 2]
    assert aicpu.scatter_elements(x[::-1], x[::2], np.broadcast_to(x[:1], 2), 0, "add", out=x).tolist() == [2, 3, 2, 1]
    square = np.array([[0, 1], [2, 3]])
    assert aicpu.scatter_elements(square.T, [[0, 1]], 9, out=square).tolist() == [[9, 2], [1, 9]]
    assert aicpu.sparse_reshape(square.T, [10, 10], [20, 5], out=(square, None))[0].tolist() == [[18, 1], [5, 4]]


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint32, np.uint64])
def test_narrow_and_unsigned_indices_may_be_out(dtype):
    x = np.array([1, 2, 0], dtype)
    assert aicpu.scatter_elements(x, x, [7, 8, 9], out=x).tolist() == [9, 7, 8]


def test_an_out_that_overlaps_itself():
    x = np.arange(3)
    with pytest.raises(ValueError, match="overlaps itself"):
        aicpu.invert_permutation(x, out=np.lib.stride_tricks.as_strided(x.copy(), [3], [0]))
    with pytest.raises(ValueError, match="overlaps itself"):
        aicpu.invert_permutation(x, out=np.lib.stride_tricks.as_strided(x, [3], [0]))
    assert x.tolist() == [0, 1, 2]


@pytest.mark.parametrize("form", [swapped, unaligned, lambda x: x.astype(np.uint8), lambda x: x.astype(np.uint64)])
def test_a_copy_stays_expanded(form):
    """Materialised, these would not fit in memory."""
    wide = np.broadcast_to(form(np.array([[1], [2]])), (2, 2**39))
    assert aicpu.repeat_interleave(wide, 0).size == 0
    with pytest.raises(ValueError, match="x has shape"):
        aicpu.invert_permutation(wide)


@pytest.mark.parametrize(
    ("setup", "call"),
    [
        (
            "data, index = np.ones((1000, 64), 'f4'), np.arange(200_000)[:, None] % 1000\n"
            "updates = np.ones((200_000, 64), 'f4')",
            "index = np.broadcast_to(index, updates.shape)\n"
            "assert (aicpu.scatter_elements(data, index, updates, 0, 'add') == 201).all()",
        ),
        (
            "x, counts = np.ones((40_000, 512), 'f4', order='F'), np.zeros(40_000, int); counts[[5, 30_000]] = 2",
            "assert aicpu.repeat_interleave(x, counts, 0).sum() == 4 * 512",
        ),
        (
            "bits = np.full(2**25, 0x7C01, 'u2'); cells = [0, 9, 2**25 - 1]; bits[cells] = 0; x = bits.view('f2')",
            "aicpu.scatter_elements(x, cells, [1, 2, 3], reduction='add', out=x)\n"
            "assert x[cells].tolist() == [1, 2, 3]; bits[cells] = 0x7C01; assert bits.min() == bits.max()",
        ),
        (
            "labels = np.tile(np.arange(256, dtype='u1'), 2**16)",
            "assert (aicpu.scatter_elements(np.zeros(256, 'i4'), labels, 1, reduction='add') == 2**16).all()",
        ),
        (
            "x = np.ones((4096, 4096), 'f4')",
            "aicpu.scatter_elements(x[:, ::2], [7], 5, out=x[:, ::2]); assert x[7, :3].tolist() == [5, 1, 5]",
        ),
        (
            "x = np.ones((4096, 4096), 'f4')[:, ::2]",
            "aicpu.run_op('ScatterElements', x, [[7]], x[:1, :1], reduction='add', out=x); assert x[7, 0] == 2",
        ),
    ],
    ids=["expanded index", "two rows kept", "halves in place", "labels counted", "a view in place", "by name"],
)
def test_memory_follows_what_is_read_and_written(setup, call):
    assert peak_growth(setup, call) < 16 * 2**20
