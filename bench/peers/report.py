"""Results as text, Markdown and JSON."""

import dataclasses
import json
import math
import os
import platform
import re
import statistics
from pathlib import Path
from typing import Any

from .cases import OPS, Case
from .results import FRAMEWORKS, Row, Timings

HEADING = f"{'case':<22}{'aicpu':>10}  {'fastest peer':<32}{'its time':>10}{'ratio':>8}{'frameworks':>12}{'/floor':>8}"


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 0.9995 else ("ms", 1e3) if seconds >= 0.9995e-3 else ("us", 1e6)
    return f"{seconds * scale:#.3g}".rstrip(".") + f" {unit}"


def line(row: Row) -> str:
    return (
        f"{row.case.name:<22}{duration(row.ours):>10}  {row.peer:<32}{duration(row.peer_seconds):>10}"
        f"{row.ratio:>7.2f}x{row.ratio_against(FRAMEWORKS):>11.2f}x"
        f"{row.over_floor:>7.2f}x{'' if row.correct else '  WRONG RESULT'}"
    )


def mean(rows: list[Row]) -> float:
    return statistics.geometric_mean(row.ratio for row in rows)


def parts(rows: list[Row]) -> dict[str, list[Row]]:
    """Groups the rows as dense, on views and dense in place, and also as all if there is more than one kind."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault("views" if not row.case.dense else "in place" if row.case.in_place else "dense", []).append(
            row
        )
    return {"all": rows} | groups if len(groups) > 1 else groups


def _mean_and_lowest(ratios: list[float]) -> str:
    """Leaves out the rows that the peers in question cannot run, and then says how many are left."""
    known = [ratio for ratio in ratios if ratio < math.inf]
    count = f" on {len(known)}" if len(known) < len(ratios) else ""
    return f"{statistics.geometric_mean(known):.2f}x ({min(known):.2f}x){count}" if known else ""


def summary(rows: list[Row]) -> str:
    """A Markdown table of geometric means and, in brackets, lowest ratios. It also reads well as text."""
    ops = [op for op in OPS if any(row.case.op == op for row in rows)]
    table = [["Rows", "All peers (lowest)", "Frameworks", "PyTorch", *ops]]
    for name, part in parts(rows).items():
        ratios = [[row.ratio for row in part]]
        ratios += [[row.ratio_against(peers) for row in part] for peers in (FRAMEWORKS, ("torch",))]
        by_op = [[row for row in part if row.case.op == op] for op in ops]
        means = [f"{mean(group):.2f}x" if group else "" for group in by_op]
        table.append([f"{name} ({len(part)})", *map(_mean_and_lowest, ratios), *means])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return "\n".join(f"| {' | '.join(map(str.rjust, cells, widths))} |" for cells in table)


def threads_label(count: int) -> str:
    return f"{count} thread{'' if count == 1 else 's'}"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    caches = [
        f"L{(cache / 'level').read_text().strip()} {(cache / 'size').read_text().strip()}"
        for cache in sorted(Path("/sys/devices/system/cpu/cpu0/cache").glob("index[2-9]"))
    ]
    return ", ".join([model[1] if model else platform.machine(), f"{len(os.sched_getaffinity(0))} CPUs", *caches])


def setting(versions: dict[str, str]) -> str:
    return f"{hardware()}; " + ", ".join(f"{name} {version}" for name, version in versions.items())


def write_json(path: Path, rows: list[Row], versions: dict[str, str]) -> None:
    document = {
        "hardware": hardware(),
        "versions": versions,
        "geometric_means": {name: mean(part) for name, part in parts(rows).items()},
        "rows": [dataclasses.asdict(row) for row in rows],
    }
    path.write_text(json.dumps(document, indent=1) + "\n")


def rows_of(document: dict[str, Any]) -> list[Row]:
    """The rows of a document that `write_json` made."""
    rows = []
    for row in document["rows"]:
        environments = {name: Timings(**timings) for name, timings in row["environments"].items()}
        rows.append(Row(**row | {"case": Case(**row["case"]), "environments": environments}))
    return rows


def write_markdown(path: Path, rows: list[Row], versions: dict[str, str]) -> None:
    lines = [f"At {threads_label(rows[0].threads)}, on {setting(versions)}.", "", summary(rows), ""]
    lines += ["| Case | Input | aicpu | Fastest peer | Ratio | Frameworks | Over the floor |"]
    lines += ["|---|---|--:|---|--:|--:|--:|"]
    lines += [
        f"| {row.case.name}{'' if row.correct else ' (wrong result)'} | {row.case.description} "
        f"| {duration(row.ours)} | {row.peer} | {row.ratio:.2f}x | {row.ratio_against(FRAMEWORKS):.2f}x "
        f"| {row.over_floor:.1f}x |"
        for row in rows
    ]
    path.write_text("\n".join(lines) + "\n")
