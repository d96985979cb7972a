"""Draws the saved results of the models and the ops. Bars grow from 1x on a log scale: rightward for a win."""

import json
import math
import statistics
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from . import report
from .cases import OPS
from .results import FRAMEWORKS, Row

# Each panel of models, and the suites of bench/models that can fill it. The first that was run counts.
_MODEL_PANELS = {
    'Graph networks, with backend="aicpu"': ("networks", "alternatives"),
    "Models, after aicpu.torch.enable()": ("steps",),
}
_MALLOCS = {"default": ("malloc's defaults", "#3b3b6d"), "recycled": ("large blocks recycled", "#a5a5d6")}
_OP_PANELS = {"Dense arrays": False, "PyTorch views, and in place": True}
_OP_COLORS = dict(zip(OPS, ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"), strict=True))
_TICKS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)
_LINE_INCHES, _MARGIN_INCHES = 0.21, 1.3
_LINES_PER_MODEL = 1.7

_Run = dict[str, Any]  # a file of JSON
_Models = dict[str, dict[str, _Run]]  # by panel, and then by the setting of malloc


def _frame(axes: Axes, title: str, names: list[str], lines: int, all_ratios: list[float]) -> None:
    low, high = min(0.8, min(all_ratios) / 1.15), max(2, *all_ratios)
    high *= (high / low) ** 0.15  # room for a label
    ticks = [tick for tick in _TICKS if low <= tick <= high]
    axes.set(xscale="log", xlim=(low, high), ylim=(lines - 0.4, -0.6), axisbelow=True)
    axes.set_title(title, fontsize=10.5)
    axes.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.set_yticks(range(len(names)), names)
    axes.minorticks_off()
    axes.tick_params(length=0)
    axes.grid(axis="x", color="0.9")
    axes.axvline(1, color="0.2", linewidth=1)
    axes.spines[:].set_visible(False)


def _head(part: SubFigure, title: str, threads: set[int], marks: dict[str, Any]) -> None:
    counts = " and ".join(map(report.threads_label, sorted(threads)))
    part.suptitle(f"{title} ({counts})", fontweight="bold", fontsize=13)
    part.legend(marks.values(), marks.keys(), loc="outside lower center", ncols=len(marks), frameon=False)


def _draw_models(part: SubFigure, models: _Models) -> None:
    all_runs = [run for runs in models.values() for run in runs.values()]
    all_ratios = [ratio for run in all_runs for ratio in run["ratios"].values()]
    marks = {}
    for axes, (title, runs) in zip(part.subplots(1, len(models), squeeze=False)[0], models.items(), strict=True):
        names = list(dict.fromkeys(name for run in runs.values() for name in run["ratios"]))
        height = 0.84 / len(runs)
        for position, (malloc, run) in enumerate(runs.items()):
            label, color = _MALLOCS[malloc]
            for name, ratio in run["ratios"].items():
                y = names.index(name) + (position - (len(runs) - 1) / 2) * height
                marks[label] = axes.barh(y, ratio - 1, left=1, height=height, color=color)
                axes.text(max(ratio, 1), y, f" {ratio:.2f}x", va="center_baseline", fontsize=9)
        means = " and ".join(f"{statistics.geometric_mean(run['ratios'].values()):.2f}x" for run in runs.values())
        _frame(axes, f"{title}: {means}", names, len(names), all_ratios)
    _head(part, "Whole models against eager PyTorch", {run["threads"] for run in all_runs}, marks)


def _draw_ops(part: SubFigure, ops: dict[str, list[Row]], lines: int) -> None:
    all_rows = [row for rows in ops.values() for row in rows]
    all_ratios = [ratio for row in all_rows for ratio in (row.ratio, row.ratio_against(FRAMEWORKS)) if ratio < math.inf]
    panels = part.subplots(1, len(ops), squeeze=False, gridspec_kw={"wspace": 0.06})[0]
    marks = {}
    for axes, (title, rows) in zip(panels, ops.items(), strict=True):
        for y, row in enumerate(rows):
            marks[row.case.op] = axes.barh(y, row.ratio - 1, left=1, height=0.72, color=_OP_COLORS[row.case.op])
            label = f"{row.ratio:.2f}x {row.peer.split()[0] if row.correct else 'WRONG RESULT'}"
            axes.text(1, y, label, transform=axes.get_yaxis_transform(), va="center_baseline", fontsize=9)
        frameworks = [row.ratio_against(FRAMEWORKS) for row in rows]
        (diamond,) = axes.plot(frameworks, range(len(rows)), "D", color="0.1", markerfacecolor="white", markersize=4.5)
        names = [row.case.name.removeprefix("views/") for row in rows]
        _frame(axes, f"{title}: {report.mean(rows):.2f}x", names, lines, all_ratios)
    known = [ratio for row in all_rows if (ratio := row.ratio_against(FRAMEWORKS)) < math.inf]
    if known:
        marks[f"against the frameworks, without Numba: {statistics.geometric_mean(known):.2f}x"] = diamond
    title = f"Single ops against the fastest of all peers: {report.mean(all_rows):.2f}x"
    _head(part, title, {row.threads for row in all_rows}, marks)


def _read_models(folder: Path) -> _Models:
    models: _Models = {}
    for title, suites in _MODEL_PANELS.items():
        for malloc in _MALLOCS:
            if saved := [path for suite in suites if (path := folder / f"{suite}-{malloc}.json").exists()]:
                models.setdefault(title, {})[malloc] = json.loads(saved[0].read_text())
    return models


def write(folder: Path) -> Path:
    """Draws whichever results the folder has, and returns the path of the picture."""
    models, ops_path = _read_models(folder), folder / "comparison.json"
    runs = [run for panel in models.values() for run in panel.values()]
    ops_run = json.loads(ops_path.read_text()) if ops_path.exists() else {"rows": []}
    rows = report.rows_of(ops_run)
    sides = {title: [row for row in rows if row.case.on_views == on_views] for title, on_views in _OP_PANELS.items()}
    ops = {title: side for title, side in sides.items() if side}
    model_lines = max((len(run["ratios"]) for run in runs), default=0)
    op_lines = max(map(len, sides.values()))
    heights = [_MARGIN_INCHES + _LINE_INCHES * lines for lines in (model_lines * _LINES_PER_MODEL, op_lines) if lines]
    if not heights:
        raise SystemExit(f"{folder} has no results to draw: run bench/compare or bench/compare --models first")

    figure = Figure(figsize=(10.5, sum(heights) + 0.5), dpi=130, layout="constrained")
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights, hspace=0.03)[:, 0]
    if models:
        _draw_models(parts[0], models)
    if ops:
        _draw_ops(parts[-1], ops, op_lines)
        runs.append(ops_run)
    machines = "; ".join(dict.fromkeys(run["hardware"] for run in runs))
    versions = ", ".join(dict.fromkeys(" ".join(pair) for run in runs for pair in run["versions"].items()))
    note = "A ratio is the rival's time over aicpu's. Headings give geometric means."
    figure.supxlabel(f"{note} {machines}\n{versions}", fontsize=9, color="0.35")
    figure.savefig(path := ops_path.with_suffix(".png"))
    return path
