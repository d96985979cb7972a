"""Results as text, Markdown and JSON."""

import dataclasses
import json
import os
import platform
import re
import statistics
from pathlib import Path

from .cases import OPS
from .results import Row

HEADING = f"{'case':<22}{'aicpu':>10}  {'fastest peer':<32}{'its time':>10}{'ratio':>8}{'/floor':>8}"


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 0.9995 else ("ms", 1e3) if seconds >= 0.9995e-3 else ("us", 1e6)
    return f"{seconds * scale:#.3g}".rstrip(".") + f" {unit}"


def line(row: Row) -> str:
    return (
        f"{row.case.name:<22}{duration(row.ours):>10}  {row.peer:<32}{duration(row.peer_seconds):>10}"
        f"{row.ratio:>7.2f}x{row.over_floor:>7.2f}x{'' if row.correct else '  WRONG RESULT'}"
    )


def mean(rows: list[Row]) -> float:
    return statistics.geometric_mean(row.ratio for row in rows)


def parts(rows: list[Row]) -> dict[str, list[Row]]:
    """Groups the rows as dense and on views, and also as all if there are both kinds."""
    dense, views = [row for row in rows if not row.case.on_views], [row for row in rows if row.case.on_views]
    return {"all": rows, "dense": dense, "views": views} if dense and views else {"views" if views else "dense": rows}


def summary(rows: list[Row]) -> str:
    """A Markdown table of geometric means, which also reads well as text."""
    ops = [op for op in OPS if any(row.case.op == op for row in rows)]
    table = [["Rows", "Geometric mean", "Lowest", *ops]]
    for name, part in parts(rows).items():
        by_op = [[row for row in part if row.case.op == op] for op in ops]
        means = [f"{mean(group):.2f}x" if group else "" for group in (part, *by_op)]
        table.append([f"{name} ({len(part)})", means[0], f"{min(row.ratio for row in part):.2f}x", *means[1:]])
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


def write_markdown(path: Path, rows: list[Row], versions: dict[str, str]) -> None:
    lines = [f"At {threads_label(rows[0].threads)}, on {setting(versions)}.", "", summary(rows), ""]
    lines += ["| Case | Input | aicpu | Fastest peer | Ratio | Over the floor |", "|---|---|--:|---|--:|--:|"]
    lines += [
        f"| {row.case.name}{'' if row.correct else ' (wrong result)'} | {row.case.description} "
        f"| {duration(row.ours)} | {row.peer} | {row.ratio:.2f}x | {row.over_floor:.1f}x |"
        for row in rows
    ]
    path.write_text("\n".join(lines) + "\n")
