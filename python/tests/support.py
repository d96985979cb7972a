import subprocess
import sys
import textwrap

import ml_dtypes
import numpy as np

INTEGERS = [np.dtype(f"{sign}{width}") for sign in "iu" for width in (1, 2, 4, 8)]
HALVES = [np.dtype(np.float16), np.dtype(ml_dtypes.bfloat16)]
FLOATS = [*HALVES, np.dtype(np.float32), np.dtype(np.float64)]
DTYPES = [*INTEGERS, *FLOATS, np.dtype(bool), np.dtype(np.complex64), np.dtype(np.complex128)]
FLOAT8S = [np.dtype(name) for name in ("float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu")]
REDUCTIONS = ["none", "add", "mul", "min", "max"]


def assert_same(result, expected):
    assert type(result) is np.ndarray
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(result, expected)


def values(rng, shape, dtype):
    """Small whole numbers, so that sums and products are exact in every library."""
    whole = rng.integers(-3, 4, shape)
    return (whole + 1j * rng.integers(-3, 4, shape) if np.dtype(dtype).kind == "c" else whole).astype(dtype)


def scatter_inputs(dtype, axis, index_dtype=np.int64):
    rng = np.random.default_rng(1)
    shape, index_shape = (5, 6, 7), (4, 6, 3)
    indices = rng.integers(0, shape[axis], index_shape).astype(index_dtype)
    return values(rng, shape, dtype), indices, values(rng, index_shape, dtype)


def sparse_inputs(shape, rows=100):
    return np.random.default_rng(2).integers(0, shape, (rows, len(shape))), np.array(shape)


def run_python(script):
    """Returns what a fresh interpreter prints. It must end cleanly, and in silence on standard error."""
    script = "import aicpu, numpy as np\n" + textwrap.dedent(script)
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout


def peak_growth(setup, call):
    """How many bytes the peak resident memory rises above what is resident before the call."""
    kib = "int(open('/proc/self/status').read().split('{}:')[1].split()[0])".format
    return 1024 * int(run_python(f"{setup}\nbefore = {kib('VmRSS')}\n{call}\nprint({kib('VmHWM')} - before)"))
