"""Drives `aicpu check`. The recorder and the replays are C++, and are linked into a folder's tests."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from .folder import Options, check_folder
from .report import Report, print_totals

__all__ = ["Options", "check"]


def check(paths: Sequence[Path], json_file: Path | None, options: Options) -> int:
    """Returns the exit status."""
    reports: list[Report] = []
    _write_json(json_file, reports)  # a path that cannot be written fails now, and not after the work
    folders = {folder.resolve(): folder for path in paths for folder in list(_op_folders(path)) or [path]}
    for number, folder in enumerate(folders.values(), 1):
        print(f"[{number}/{len(folders)}] {folder}", file=sys.stderr, flush=True)
        reports.append(check_folder(folder, options))
        reports[-1].print()
        _write_json(json_file, reports)
    if len(reports) > 1:
        print_totals(reports)
    return _exit_status(reports)


def _op_folders(top: Path) -> Iterator[Path]:
    """The folders at or below `top` that hold op_kernel_aicpu. tests/ut holds one too, but is no op folder."""
    for path, children, _ in os.walk(top):
        if "op_kernel_aicpu" in children and Path(path).resolve().parts[-2:] != ("tests", "ut"):
            yield Path(path)
            children.clear()
        children[:] = sorted(name for name in children if not name.startswith("."))
        links = (Path(path, name) for name in children if Path(path, name).is_symlink())
        yield from (link for link in links if (link / "op_kernel_aicpu").is_dir())


def _exit_status(reports: Sequence[Report]) -> int:
    return max((report.exit_status for report in reports), default=2)


def _write_json(file: Path | None, reports: Sequence[Report]) -> None:
    if file is not None:
        result = {"exit_status": _exit_status(reports), "folders": [report.as_json() for report in reports]}
        file.write_text(json.dumps(result, indent=2) + "\n")
