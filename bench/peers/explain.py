"""Runs our op once on each named case, for the library's debug log to show its strategy."""

import sys

import aicpu

from . import with_aicpu
from .catalog import case_named
from .problem import Problem

if __name__ == "__main__":
    aicpu.set_num_threads(int(sys.argv[1]))
    for name in sys.argv[2:]:
        case = case_named(name)
        print(f"{name}: {case}", flush=True)
        with_aicpu.call(Problem.of(case))()
