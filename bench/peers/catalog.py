"""Finds a case by its name."""

import re

from . import sweep
from .cases import Case
from .workloads import WORKLOADS


def case_named(name: str) -> Case:
    if name in WORKLOADS:
        return WORKLOADS[name]
    if re.fullmatch(rf"({'|'.join(sweep.KINDS)})/\d+-\d+", name):
        return sweep.draw(name)
    raise ValueError(f"{name} is neither a row, such as scatter/topk, nor a case of the sweep, such as scatter/1-17")
