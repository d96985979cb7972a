"""Prints a table of times and ratios for each chosen suite. A ratio is the quickest rival's time over ours.

Each suite's results are also saved as SUITE-MALLOC.json, for bench/compare --chart.
"""

import argparse
import json
import os
import re
import statistics
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import torch

import aicpu
from peers.report import hardware

from .contest import Contest
from .fused_op import ANY_ORDER, SORTED
from .networks import NETWORKS, OTHER_LAYERS
from .small_calls import SMALL_CALLS
from .steps import STEPS

_SUITES: dict[str, Mapping[str, Callable[[], Contest]]] = {
    "steps": STEPS,
    "small": SMALL_CALLS,
    "networks": NETWORKS,
    "layers": OTHER_LAYERS,
    "any-order": ANY_ORDER,
    "sorted": SORTED,
    "alternatives": {name: partial(network, alternatives=True) for name, network in NETWORKS.items()},
}
_TUNABLES = {
    "recycled": "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=17179869184:glibc.malloc.hugetlb=1",
    "default": "",
}


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/compare --models", description=__doc__)
    parser.add_argument(
        "--suite", action="append", choices=_SUITES, help="may be repeated; by default all but the last"
    )
    parser.add_argument("--filter", default="", help="a regular expression for the names of rows")
    parser.add_argument("--malloc", choices=_TUNABLES, default="recycled", help="whether glibc keeps large blocks")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--output", type=Path, default=Path(os.environ["AICPU_COMPARE_BUILD"]), help="for the results")
    return parser.parse_args()


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} µs" if seconds < 1e-3 else f"{seconds * 1e3:.{0 if seconds >= 0.1 else 2}f} ms"


def _run_suite(suite: str, contests: Mapping[str, Callable[[], Contest]], rounds: int) -> dict[str, object]:
    print(f"\n| {suite} | Quickest rival | aicpu | Ratio | Others |\n|---|--:|--:|--:|---|")
    times, ratios = {}, {}
    for name, make in contests.items():
        torch.manual_seed(0)
        contest = make()
        seconds = times[name] = contest.run(rounds)
        rival = min(contest.rivals, key=seconds.__getitem__)
        ratios[name] = seconds[rival] / seconds["aicpu"]
        others = [f"{way} {_duration(seconds[way])} ({seconds[rival] / seconds[way]:.2f}x)" for way in contest.others]
        cells = [name, f"{rival} {_duration(seconds[rival])}", _duration(seconds["aicpu"]), f"{ratios[name]:.2f}x"]
        print("|", " | ".join([*cells, ", ".join(others)]), "|", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios.values()):.2f}x, lowest {min(ratios.values()):.2f}x")
    return {"seconds": times, "ratios": ratios}


def main() -> None:
    options = _parse()
    if os.environ.get("GLIBC_TUNABLES", "") != _TUNABLES[options.malloc]:  # glibc reads it only when a process starts
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "GLIBC_TUNABLES": _TUNABLES[options.malloc]})
    torch.set_num_threads(options.threads)
    print(f"PyTorch {torch.__version__}, {options.threads} threads, malloc: {options.malloc}")
    versions = {"aicpu": aicpu.__version__, "torch": torch.__version__}
    setting = {"hardware": hardware(), "versions": versions, "threads": options.threads}
    options.output.mkdir(parents=True, exist_ok=True)
    for suite in options.suite or list(_SUITES)[:-1]:
        contests = {name: make for name, make in _SUITES[suite].items() if re.search(options.filter, name)}
        if contests:
            document = setting | _run_suite(suite, contests, options.rounds)
            (options.output / f"{suite}-{options.malloc}.json").write_text(json.dumps(document, indent=1) + "\n")


main()
