"""Finds the line of a folder's source that a crash or a sanitizer's report points at."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from .. import _tools

# Matches FILE:LINE. ccache may have made the path relative to the build.
_PLACE = re.compile(r"(?:^| )((?:\.\.)?/(?:(?! /| \.\./).)*?\.(?:cpp|cc|h|hpp|inc)):([1-9]\d*)", re.MULTILINE)
_FRAME = re.compile(r" +#\d+ ")
_MAX_LINES = 8


def locate(program: Path, frames: Sequence[int], log: str) -> str:
    """The innermost line that is a kernel's, or else a test's."""
    for path, line in _PLACE.findall(_lines_of(program, tuple(frames)) + log):
        if "/op_kernel_aicpu/" in path or "/op_host/" in path:
            return f"{shown((program.parent / path).resolve())}:{line}"
    return ""


def shown(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file


def excerpt(lines: Sequence[str]) -> str:
    """The part of a process's output that tells why it failed."""
    lines = [line for line in lines if line.strip(" =") and ("/op_kernel_aicpu/" in line or not _FRAME.match(line))]
    first = next((i for i, line in enumerate(lines) if re.search(r"Sanitizer: |: Failure$", line)), None)
    return "\n".join(line[:200] for line in (lines[-_MAX_LINES:] if first is None else lines[first:][:_MAX_LINES]))


@lru_cache
def _lines_of(program: Path, frames: tuple[int, ...]) -> str:
    if not frames:
        return ""
    try:
        return os.fsdecode(_tools.output_of(["addr2line", "--inlines", "--exe", str(program), *map(hex, frames)]))
    except FileNotFoundError:  # the finding stands without its line
        return ""
