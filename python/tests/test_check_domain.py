"""How the golden judges a variant that lacks something of the test's call. The kernels here are NumPy's."""

import numpy as np
import pytest

from aicpu._check.golden import Golden

FRESH = [[0.3, 1.7], [0.9, 0.6]]
PLAIN = [[1.5, 0.25], [3, 2]]


def describe(file, kernel, inputs):
    arrays = [np.array(values, np.float32) for values in inputs]
    arrays.append(kernel(*arrays).astype(np.float32))
    file.write_bytes(b"".join(array.tobytes() for array in arrays))
    offsets = np.cumsum([0, *(array.nbytes for array in arrays)])
    *ins, out = [
        {"label": "y", "dtype": "float32", "dims": array.shape, "offset": offset, "size": array.nbytes}
        for array, offset in zip(arrays, offsets, strict=False)
    ]
    nothing = {"changed_inputs": [], "attrs": {}, "defaults": {}, "ports": []}
    return {"op": "Op", "file": file, "changes": file.name, "inputs": ins, "outputs": [out], **nothing}


def judge(folder, formula, kernel, own, fresh):
    source = f"import numpy as np\ndef f(x, z=None, **_): return {formula}\n__golden__ = {{'kernel': {{'op': 'f'}}}}"
    (folder / "golden.py").write_text(source)
    calls = [describe(folder / "own", kernel, own), describe(folder / "fresh", kernel, fresh)]
    return Golden(folder / "golden.py", {"Op"}).judge(calls)


@pytest.mark.parametrize(
    ("formula", "kernel", "own", "fresh", "words"),
    [
        ("x * x", lambda x: x, [[[0, 1], [0, 1]]], [FRESH], "only 0 and 1"),
        ("x.sum(1, keepdims=True) - x", lambda x: 1 - x, [[[0.2, 0.8], [0.6, 0.4]]], [FRESH], "sums to 1"),
        ("x / np.linalg.norm(x)", lambda x: x, [[0.6, 0.8]], [[0.7, 0.61]], "length 1"),
        ("x + x.T", lambda x: 2 * x, [[[4, 1.5], [1.5, 3]]], [FRESH], "symmetric"),
        ("x", np.tril, [[[4, 0], [1.5, 3]]], [FRESH], "triangular"),
        ("np.rint(x)", np.trunc, [[[1, 2], [3, 5]]], [FRESH], "whole numbers"),
        ("x**z", lambda x, z: x ** np.trunc(z), [PLAIN, [[1, 2], [3, 5]]], [FRESH, FRESH], "whole numbers"),
        ("np.exp(x)", lambda x, z: z, [PLAIN, np.exp(PLAIN)], [FRESH, FRESH], "does not read input 1"),
    ],
)
def test_a_mismatch_outside_the_domain_is_a_note(tmp_path, formula, kernel, own, fresh, words):
    verdict = judge(tmp_path, formula, kernel, own, fresh)
    assert (verdict.event, verdict.kind, verdict.changes, verdict.agreed) == ("note", "golden-domain", "fresh", 1)
    assert words in verdict.text


def test_an_ill_conditioned_variant_is_no_fault(tmp_path):
    def invert(x):
        (a, b), (c, d) = x
        return np.array([[d, -b], [-c, a]]) / (a * d - b * c)

    fresh = [[1.1, 2.3], [0.7, 1.46364]]
    verdict = judge(tmp_path, "np.linalg.inv(x.astype(float))", invert, [PLAIN], [fresh])
    assert (verdict.event, verdict.agreed) == ("agrees", 1)


def test_whole_data_does_not_excuse_a_fault(tmp_path):
    verdict = judge(tmp_path, "x - x.max(1, keepdims=True)", lambda x: x - x[0].max(), [[[1, 3], [2, 3]]], [FRESH])
    assert verdict.event == "fault"
