"""The ratios as bars on a log scale, which grow from 1x: to the right for a win, to the left for a loss."""

from pathlib import Path

from matplotlib.figure import Figure

from . import report
from .cases import OPS
from .results import Row

_COLORS = dict(zip(OPS, ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"), strict=True))


def write(path: Path, rows: list[Row], versions: dict[str, str]) -> None:
    groups = report.by_threads(rows)
    names = list(dict.fromkeys(row.name for row in rows))
    low, high = min(0.9, *(row.ratio / 1.15 for row in rows)), max(2, *(row.ratio for row in rows))
    high *= (high / low) ** 0.3  # room for the labels
    ticks = [tick for tick in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100) if low <= tick <= high]

    figure = Figure(figsize=(5 + 3.5 * len(groups), 1.7 + 0.24 * len(names)), dpi=130, layout="constrained")
    panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    for axes, (threads, group) in zip(panels, groups.items(), strict=True):
        for row in group:
            y = names.index(row.name)
            axes.barh(y, row.ratio - 1, left=1, height=0.72, color=_COLORS[row.op])
            label = f" {row.ratio:.2f}x {row.peer.split()[0]}{'' if row.correct else ', wrong result'}"
            axes.text(max(row.ratio, 1), y, label, va="center", fontsize=8)
        axes.set(xscale="log", xlim=(low, high), ylim=(len(names) - 0.4, -0.6), axisbelow=True)
        axes.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
        axes.set_yticks(range(len(names)), names, fontsize=9)
        axes.minorticks_off()
        axes.tick_params(length=0)
        axes.grid(axis="x", color="0.9")
        axes.axvline(1, color="0.2", linewidth=1)
        axes.spines[:].set_visible(False)
        means = ", ".join(f"{name} {mean:.2f}x" for name, mean in report.means(group).items() if name not in OPS)
        axes.set_title(f"{report.threads_label(threads)}, geometric mean: {means}", fontsize=10)
    figure.suptitle("Speed of aicpu over the fastest peer in each row", fontweight="bold")
    figure.supxlabel(report.setting(versions), fontsize=7, color="0.35")
    figure.savefig(path)
