"""Times aicpu beside PyTorch, ONNX Runtime, TensorFlow, NumPy, JAX and Numba, and checks every result.

The ratio is the fastest peer's time over ours, so more is better. The ratio against the frameworks leaves out Numba.
/floor is our time over that of reading the inputs and writing the output once. The peers need three environments, and
we are timed in each: the lowest ratio counts. As the first argument, --models times whole PyTorch models instead.
"""

import argparse
import os
import sys
from pathlib import Path

from . import environments, report
from .cases import Case, select
from .results import Row

_WORST_SHOWN = 15


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a positive integer")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "bench/compare",
        description=__doc__,
        epilog="AICPU_PEER_ENVS names the folder of the environments (default: build/compare/envs).",
    )
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="only the cases whose name or description matches")
    add("--threads", type=_positive, default=2, metavar="N", help="for every contender (default: 2)")
    add("--env", choices=environments.PEERS, help="one environment only: torch has NumPy, tf ONNX Runtime, jax Numba")
    add("--rounds", type=_positive, help="rounds of timing (default: 4, or 2 in the sweep)")
    add("--output", type=Path, default=Path(os.environ["AICPU_COMPARE_BUILD"]), metavar="DIR", help="for the results")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--sweep", type=_positive, metavar="N", help="in place of the rows, N random cases of each kind")
    add("--case", nargs="+", metavar="NAME", help="only these rows or cases of the sweep, with every peer's time")
    add("--small", action="store_true", help="the cost of a call on 8 elements, beside PyTorch's")
    add("--chart", action="store_true", help="time nothing, and draw the saved results of the models and the rows")
    add = parser.add_argument_group("the sweep", "Its kinds are the ops, and all but linspace with -view.").add_argument
    add("--seed", type=_positive, default=1)
    add("--min-elements", type=float, default=1e4, metavar="N", help="default: 1e4")
    add("--max-elements", type=float, default=1e8, metavar="N", help="default: 1e8")
    return parser


def _select(options: argparse.Namespace) -> list[Case]:
    if options.case:
        return [case for name in options.case for case in select(name)]
    return select("", options.filter, options.sweep or 0, options.seed, (options.min_elements, options.max_elements))


def _print_details(row: Row) -> None:
    for environment, timings in row.environments.items():
        print(f"    in the {environment} environment")
        times = timings.peers | {"aicpu": timings.ours, "floor": timings.floor}
        for name, seconds in sorted(times.items(), key=lambda item: item[1]):
            print(f"    {report.duration(seconds):>10}  {name}")
        for name, reason in timings.left_out.items():
            print(f"    {'left out':>10}  {name}: {reason}")


def _compare(cases: list[Case], options: argparse.Namespace, versions: dict[str, str]) -> list[Row]:
    print(f"\n{report.threads_label(options.threads):<10}{report.HEADING}", flush=True)
    chosen = [options.env] if options.env else list(environments.PEERS)
    rounds = options.rounds or (2 if options.sweep else 4)
    rows = []
    for case, row in zip(cases, environments.compare(cases, chosen, options.threads, rounds, versions), strict=True):
        progress = f"{cases.index(case) + 1}/{len(cases)}"
        text = report.line(row) if row else f"{case.name:<22}no peer runs it"
        print(f"{progress:<10}{text}  {case.description if options.sweep or options.case else ''}", flush=True)
        if row:
            rows.append(row)
            if options.case:
                _print_details(row)
    if not rows:
        raise SystemExit("no peer runs any of these cases")
    print(f"\n{report.summary(rows)}")
    if options.sweep:
        print("\nThe worst ratios (rerun one with --case NAME):")
        for row in sorted(rows, key=lambda row: row.ratio)[:_WORST_SHOWN]:
            print(f"{report.line(row)}  {row.case.description}")
    return rows


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    try:
        cases = _select(options)
    except ValueError as error:
        parser.error(str(error))
    if options.chart:
        from . import chart  # Matplotlib takes longer to load than a case to run

        print("Wrote", chart.write(options.output))
        return 0
    if options.small:
        return environments.start("torch", "small_calls").wait()

    options.output.mkdir(parents=True, exist_ok=True)
    versions: dict[str, str] = {}
    rows = _compare(cases, options, versions)
    stem = options.output / ("sweep" if options.sweep else "cases" if options.case else "comparison")
    report.write_json(stem.with_suffix(".json"), rows, versions)
    report.write_markdown(stem.with_suffix(".md"), rows, versions)
    print(f"\nWrote {stem}.*")
    wrong = [row.case.name for row in rows if not row.correct]
    if wrong:
        print("aicpu gave a wrong result for", ", ".join(wrong), file=sys.stderr)
    return int(bool(wrong))


sys.exit(main())
