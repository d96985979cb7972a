"""Starts Python in the peers' environments, which bench/compare has prepared."""

import contextlib
import json
import math
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .cases import Case
from .results import FRAMEWORKS, Row, Timings

PEERS = {"torch": ["torch", "numpy"], "tf": ["onnxruntime", "tensorflow"], "jax": ["numba", "jax"]}
# Peers that allocate their result get pages that are already mapped, as those with out= do.
_RECYCLED_PAGES = "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=17179869184:glibc.malloc.hugetlb=1"


def start(environment: str, module: str, *arguments: str) -> subprocess.Popen[str]:
    build = Path(os.environ["AICPU_COMPARE_BUILD"])
    python = Path(os.environ["AICPU_PEER_ENVS"], environment, "bin", "python")
    settings = {
        "PYTHONPATH": f"{build / environment / 'site'}:{Path(__file__).parent.parent}",
        "AICPU_LOG_LEVEL": "off",
        "GLIBC_TUNABLES": _RECYCLED_PAGES,
        "OPENBLAS_NUM_THREADS": "1",  # no op uses OpenBLAS, whose workers spin
        "TF_CPP_MIN_LOG_LEVEL": "3",
    }
    return subprocess.Popen(
        [python, "-P", "-m", f"{__package__}.{module}", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE if module == "worker" else None,
        text=True,
        env=os.environ | settings,
    )


def _read(worker: subprocess.Popen[str], environment: str) -> str:
    assert worker.stdout is not None
    line: str = worker.stdout.readline()
    if not line:
        raise SystemExit(f"the process in the {environment} environment ended with status {worker.wait()}")
    return line


def _runs(environment: str, case: Case) -> bool:
    return environment != "tf" or not case.on_views


def compare(
    cases: list[Case], environments: list[str], threads: int, rounds: int, versions: dict[str, str]
) -> Iterator[Row | None]:
    """Runs each case in each environment that suits it, and adds the libraries' versions to `versions`."""
    with contextlib.ExitStack() as stack:
        workers = {
            environment: stack.enter_context(start(environment, "worker", str(threads), *PEERS[environment]))
            for environment in environments
            if any(_runs(environment, case) for case in cases)
        }
        for environment, worker in workers.items():
            versions |= json.loads(_read(worker, environment))
        for case in cases:
            results: dict[str, Timings] = {}
            for environment, worker in workers.items():
                if not _runs(environment, case):
                    continue
                rival = min((done.best_of(FRAMEWORKS) for done in results.values()), default=math.inf)
                print(json.dumps([case.name, rounds, rival]), file=worker.stdin, flush=True)
                results[environment] = Timings(**json.loads(_read(worker, environment)))
            yield Row.of(case, threads, results)
