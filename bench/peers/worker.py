"""Runs inside one environment. It prints its versions, then answers each request on stdin with a line of JSON."""

import ctypes
import dataclasses
import importlib
import json
import sys

import aicpu

from .cases import select
from .contest import Contest
from .problem import Problem

_LARGE_CASE_BYTES = 5 * 10**8


def main(threads: int, peers: list[str]) -> None:
    libraries = {name: importlib.import_module(f".with_{name}", __package__) for name in peers}
    aicpu.set_num_threads(threads)
    for library in libraries.values():
        library.set_threads(threads)
    versions = {"aicpu": aicpu.__version__} | {name: library.VERSION for name, library in libraries.items()}
    print(json.dumps(versions), flush=True)

    contest = Contest(libraries, threads)
    for line in sys.stdin:
        name, rounds, rival_seconds = json.loads(line)
        problem = Problem(*select(name))
        timings = contest.run(problem, rounds, rival_seconds)
        if sum(array.nbytes for array in problem.touched) > _LARGE_CASE_BYTES:
            ctypes.CDLL(None).malloc_trim(0)  # the other environment needs the memory next
        print(json.dumps(dataclasses.asdict(timings)), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
