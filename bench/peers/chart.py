"""The ratios as bars on a log scale, which grow from 1x: to the right for a win, to the left for a loss."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import report
from .cases import OPS
from .results import Row

_COLORS = dict(zip(OPS, ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"), strict=True))
_TITLES = {False: "Dense arrays", True: "PyTorch views, and in place"}
_TICKS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)


def _draw(axes: Axes, rows: list[Row], lines: int, low: float, high: float) -> None:
    for y, row in enumerate(rows):
        axes.barh(y, row.ratio - 1, left=1, height=0.72, color=_COLORS[row.case.op], label=row.case.op)
        label = f" {row.ratio:.2f}x {row.peer.split()[0]}{'' if row.correct else ', wrong result'}"
        axes.text(max(row.ratio, 1), y, label, va="center", fontsize=8)
    ticks = [tick for tick in _TICKS if low <= tick <= high]
    axes.set(xscale="log", xlim=(low, high), ylim=(lines - 0.4, -0.6), axisbelow=True)
    axes.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.set_yticks(range(len(rows)), [row.case.name.removeprefix("views/") for row in rows], fontsize=9)
    axes.minorticks_off()
    axes.tick_params(length=0)
    axes.grid(axis="x", color="0.9")
    axes.axvline(1, color="0.2", linewidth=1)
    axes.spines[:].set_visible(False)


def write(path: Path, rows: list[Row], versions: dict[str, str]) -> None:
    """Shows the dense rows and the views side by side, on one scale."""
    sides = {title: [row for row in rows if row.case.on_views == on_views] for on_views, title in _TITLES.items()}
    parts = {title: part for title, part in sides.items() if part}
    lines = max(map(len, parts.values()))
    low, high = min(0.9, *(row.ratio / 1.15 for row in rows)), max(2, *(row.ratio for row in rows))
    high *= (high / low) ** 0.35  # room for the labels

    figure = Figure(figsize=(10, 1.7 + 0.22 * lines), dpi=130, layout="constrained")
    panels = figure.subplots(1, len(parts), squeeze=False)[0]
    for axes, (title, part) in zip(panels, parts.items(), strict=True):
        _draw(axes, part, lines, low, high)
        axes.set_title(f"{title}: {report.mean(part):.1f}x", fontsize=10)
    bars = {bar.get_label(): bar for axes in panels for bar in axes.containers}
    panels[-1].legend(bars.values(), bars.keys(), loc="lower right", frameon=False, fontsize=9)
    figure.suptitle(
        f"aicpu is {report.mean(rows):.1f}x as fast as the fastest peer "
        f"(geometric mean of {len(rows)} workloads, {report.threads_label(rows[0].threads)})",
        fontweight="bold",
    )
    figure.supxlabel(report.setting(versions), fontsize=7, color="0.35")
    figure.savefig(path)
